/** An answer in words. In the course, the student checks it against the model answer. */

import { find, findAll, word } from "../../page.ts";
import type { Problem } from "../../python/python.ts";
import { type Answer, type Checked, isBlank, type Verdict } from "../../storage/saved.ts";
import { Field } from "./field.ts";

export class TextField extends Field {
  #box = find<HTMLTextAreaElement>(this.form, "textarea");
  #model = this.form.querySelector<HTMLElement>(".g-model");
  #points = findAll<HTMLInputElement>(this.form, ".g-model input");
  #marked?: string;
  readonly untouched = "";

  constructor(...given: ConstructorParameters<typeof Field>) {
    super(...given);
    this.#box.addEventListener("input", this.events.onEdit);
    this.#model?.addEventListener("change", () => this.form.requestSubmit());
  }

  get answer(): string {
    return this.#box.value;
  }

  set answer(answer: Answer) {
    this.#box.value = String(answer);
  }

  override grade(_: Problem, name: string, answers: Record<string, Answer>): Promise<Verdict> {
    const points = isBlank(answers[name]) ? [] : this.#points;
    const cells = points.map(({ checked }) => ({ status: "self-checked", right: checked }));
    const right = cells.length > 0 && cells.every(({ right }) => right);
    const status = right ? "self-checked" : cells.length ? "undecided" : "blank";
    return Promise.resolve({ status, right, attempt: false, reading: null, messages: {}, cells });
  }

  override message({ cells, right }: Checked): string {
    if (!cells.length) return word("write-first");
    const ticked = cells.filter(({ right }) => right).length;
    return word(right ? "all-points" : "some-points", { ticked, total: cells.length });
  }

  override mark(checked: Checked | undefined): void {
    const cells = checked?.cells ?? [];
    if (!this.#model || JSON.stringify(cells) === this.#marked) return;
    this.#marked = JSON.stringify(cells);
    this.#model.hidden = !cells.length;
    this.#points.forEach((point, index) => point.checked = Boolean(cells[index]?.right));
  }
}
