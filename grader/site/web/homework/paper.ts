/** The questions with one student's numbers, and the boxes for their answers. */

import { runAfresh } from "../cells/notebook.ts";
import type { Field } from "../exercise/fields/field.ts";
import { createField } from "../exercise/fields/index.ts";
import { find, findAll, focusAfter, onClick } from "../page.ts";
import { preview } from "../python/python.ts";
import { isBlank, same } from "../storage/saved.ts";
import type { HandIn } from "./handin.ts";

type Answers = HandIn["answers"];

export class Paper {
  #parts: { id: string; label: string; field: Field }[];
  #place: HTMLElement;
  #running?: AbortController;

  constructor(main: HTMLElement, variants: HandIn["variants"], onEdit: () => void) {
    const dealt = findAll<HTMLTemplateElement>(main, "template")
      .filter(({ dataset }) => variants[dataset.exercise!] === Number(dataset.variant));
    this.#place = find(main, "#exercises");
    this.#place.replaceChildren(...dealt.map((each) => document.importNode(each.content, true)));
    this.#parts = findAll(this.#place, "[data-label]").map((element) => {
      const form = find<HTMLFormElement>(element, "form");
      const field: Field = createField(form, { onEdit, onSend: () => send() });
      const isCode = element.querySelector("[data-run]");
      const send = isCode
        ? this.#runner(element, field)
        : () => focusAfter(form, main, "[data-download]");
      return { id: form.dataset.part!, label: element.dataset.label!, field };
    });
  }

  get ids(): string[] {
    return this.#parts.map(({ id }) => id);
  }

  /** Only the parts that are answered. */
  get answers(): Answers {
    const given = this.#parts
      .filter(({ field }) => !same(field.answer, field.untouched) && !isBlank(field.answer));
    return Object.fromEntries(given.map(({ id, field }) => [id, field.answer]));
  }

  set answers(answers: Answers) {
    for (const { id, field } of this.#parts) {
      const answer = answers[id] ?? field.untouched;
      if (!same(answer, field.answer)) field.answer = answer;
    }
  }

  labels(ids: string[]): string[] {
    return this.#parts.filter(({ id }) => ids.includes(id)).map(({ label }) => label);
  }

  /** The labels of the parts that the checker cannot read. */
  async unread(): Promise<string[]> {
    const unread = [];
    for (const { label, field } of this.#parts) {
      const typed = field.maths.filter((text) => text.trim());
      const read = await Promise.all(typed.map((text) => preview(field.question, text)));
      if (read.some(({ reading }) => !reading)) unread.push(label);
    }
    return unread;
  }

  remove(): void {
    this.#running?.abort();
    this.#place.replaceChildren();
  }

  /** Lets the student run their own code. Its tests are not in the page. */
  #runner(element: HTMLElement, field: Field): () => void {
    const run = async () => {
      if (this.#running) return;
      this.#running = new AbortController();
      const output = find(element, "[data-output]");
      await runAfresh(field.answer as string, output, this.#running.signal);
      this.#running = undefined;
    };
    onClick(element, "[data-run]", run);
    onClick(element, "[data-stop]", () => this.#running?.abort());
    return run;
  }
}
