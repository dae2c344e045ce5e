/** A self-test: exercises from several lessons, with fresh numbers, marked only at the end. */

import { type Owner, Part } from "../exercise/part.ts";
import { wireSteps } from "../exercise/steps.ts";
import { fetchVariants } from "../exercise/variants.ts";
import { button, find, findAll, focusAfter, make, setData, setText, word } from "../page.ts";
import { type Problem, start } from "../python/python.ts";
import { Earlier } from "../storage/earlier.ts";
import { isBlank, type PartWork, type Sitting } from "../storage/saved.ts";
import { load, SavedWorkView, type Slot } from "../storage/store.ts";

/** grader.site.building.paths.Lesson */
export interface Lesson {
  link: HTMLAnchorElement;
  exercises: Record<string, string>;
  questions: Record<string, string>;
}

/** A test's sitting has, in place of one variant, a line for each exercise. */
type Paper = { id: string; variant: string; parts: number }[];

const MOST_QUESTIONS = 6;

const nameOf = (paper: Paper) =>
  paper.map(({ id, parts, variant }) => [id, parts, variant].join("\t")).join("\n");

const paperOf = (name = ""): Paper =>
  name.split("\n").filter(Boolean).map((line) => line.split("\t"))
    .map(([id, parts, variant]) => ({ id, parts: Number(parts), variant }));

/** Nothing until every part is marked. */
export function scoreOf(
  { variant, parts }: Sitting,
): Record<"right" | "total", number> | undefined {
  const total = paperOf(variant).reduce((sum, { parts }) => sum + parts, 0);
  const verdicts = Object.values(parts).flatMap(({ checked }) => checked ?? []);
  if (!total || verdicts.length < total) return;
  return { right: verdicts.filter(({ right }) => right).length, total };
}

class Question implements Owner {
  readonly element = make("section", "g-question");
  readonly problem: Problem;
  readonly parts: Part[];

  constructor(readonly test: SelfTest, readonly lesson: Lesson, html: string, number: number) {
    const { element } = this;
    element.innerHTML = html;
    const help = ".g-guess, .g-compare, .g-hints, [data-hint], .g-help .g-actions, .g-primary";
    for (const each of findAll(element, help)) each.remove();
    // The title could give the method away.
    const title = make("strong", "", word("test-question", { number }));
    find(element, ".g-head").replaceChildren(title);
    wireSteps(element);
    this.problem = JSON.parse(find(element, "[data-problem]").dataset.problem!);
    this.parts = findAll<HTMLFormElement>(element, "form[data-part]")
      .map((form, index) => new Part(form, index, this));
  }

  insteadOfChecking(form: HTMLFormElement): void {
    focusAfter(form, this.test, "[data-mark]");
  }

  workOn(name: string): PartWork | undefined {
    const work = this.test.workOn(`${this.problem.exercise}.${name}`);
    const { key } = this.parts.find((part) => part.name === name)!;
    return work?.checked && work.checked.key !== key ? { ...work, checked: undefined } : work;
  }

  record(name: string, work: PartWork): void {
    this.test.record(`${this.problem.exercise}.${name}`, work);
  }

  confirm = this.record;

  get isRight(): boolean {
    return this.parts.every(({ name }) => this.workOn(name)?.checked?.right);
  }
}

export class SelfTest extends SavedWorkView {
  #slot: Slot;
  #lessons: Lesson[];
  #earlier: Earlier;
  #questions: Question[] = [];
  /** The paper that is shown, or on its way. */
  #paper?: string;
  #isBusy = false;
  #list = make("div", "");
  #notice = Object.assign(make("p", "g-notice"), { role: "status" });
  #result = Object.assign(make("div", "g-result"), { tabIndex: -1 });
  #mark = button(word("test-mark"), () => this.#markAll(), "g-button g-primary");
  #again = button(word("test-new"), () => this.#draw());
  #retry = button(word("try-again"), () => this.#reload());

  constructor(slot: Slot, lessons: Lesson[]) {
    super();
    [this.#slot, this.#lessons, this.#earlier] = [slot, lessons, new Earlier(slot)];
  }

  protected override mount(): void {
    start();
    this.#mark.dataset.mark = "";
    this.#retry.hidden = true;
    const actions = make("div", "g-actions", this.#mark, this.#retry, this.#again);
    this.append(this.#list, this.#result, this.#notice, actions, this.#earlier.element);
    if (!this.#slot.work) this.#draw();
  }

  protected render(): void {
    const { work } = this.#slot;
    if (work?.variant !== this.#paper) this.#show(work?.variant);
    const score = work && this.#questions.length ? scoreOf(work) : undefined;
    for (const part of this.#parts) part.render();
    for (const input of findAll<HTMLInputElement>(this.#list, "input")) {
      input.disabled = Boolean(score) || this.#isBusy;
    }
    const wasMarked = "marked" in this.dataset;
    setData(this, "marked", score && "");
    this.#mark.hidden = Boolean(score) || !this.#questions.length;
    if (!score) this.#result.replaceChildren();
    else if (!wasMarked) this.#showResult(score);
    this.#earlier.render();
  }

  workOn(id: string): PartWork | undefined {
    return this.#slot.work?.parts[id];
  }

  record(id: string, part: PartWork): void {
    const work = this.#slot.work!;
    this.#earlier.endUndo();
    this.#slot.save({ ...work, parts: { ...work.parts, [id]: part } });
  }

  get #parts(): Part[] {
    return this.#questions.flatMap(({ parts }) => parts);
  }

  /** One exercise from each of several lessons, with numbers that the student has not just seen. */
  async #draw(): Promise<void> {
    if (this.#isBusy) return;
    this.#report("loading");
    const last = paperOf(this.#slot.work?.variant);
    const lessons = this.#lessons.filter(({ questions }) => Object.keys(questions).length);
    const drawn = await Promise.all(
      shuffled(lessons).slice(0, MOST_QUESTIONS).map(async ({ questions }) => {
        const id = pick(Object.keys(questions), last.map(({ id }) => id));
        const variants = await fetchVariants(questions[id]);
        if (!variants) return [];
        const seen = [variants[0], load().exercises[id], last.find((each) => each.id === id)];
        const offered = variants.slice(1).filter(({ offered }) => offered);
        const variant = pick(offered.map((it) => it.variant), seen.map((it) => it?.variant));
        return [{ id, variant, parts: variants[0].parts }];
      }),
    );
    if (drawn.some((each) => !each.length)) return this.#report("not-fetched");
    this.#report("");
    this.#earlier.setAside(nameOf(drawn.flat()));
    if (last.length) this.parentElement?.scrollIntoView();
  }

  async #show(name: string | undefined): Promise<void> {
    this.#paper = name;
    for (const part of this.#parts) part.cancel();
    this.#questions = [];
    this.#list.replaceChildren();
    if (!name) return;
    this.#report("loading");
    const found = await Promise.all(
      paperOf(name).map(async ({ id, variant }) => {
        const lesson = this.#lessons.find(({ questions }) => id in questions);
        const variants = lesson && await fetchVariants(lesson.questions[id]);
        const html = variants?.find((each) => each.variant === variant)?.html;
        return { lesson, html, isUnreachable: lesson && !variants };
      }),
    );
    if (name !== this.#paper) return;
    if (found.some(({ isUnreachable }) => isUnreachable)) return this.#report("not-fetched");
    if (found.some(({ html }) => !html)) return this.#report("test-changed");
    this.#report("");
    this.#questions = found.map(({ lesson, html }, at) =>
      new Question(this, lesson!, html!, at + 1)
    );
    this.#list.append(...this.#questions.map(({ element }) => element));
    this.render();
  }

  #reload(): void {
    if (this.#paper && !this.#questions.length) this.#show(this.#paper);
    else this.#draw();
  }

  #report(code: string): void {
    setText(this.#notice, code && word(code));
    this.#retry.hidden = code !== "not-fetched";
  }

  async #markAll(): Promise<void> {
    const count = this.#parts.filter(({ field }) => isBlank(field.answer)).length;
    if (this.#isBusy || (count && !confirm(word("test-unanswered", { count })))) return;
    this.#isBusy = true;
    this.#report("checking");
    this.render();
    // In order, since a part may follow from an earlier answer.
    for (const part of this.#parts) await part.check();
    this.#isBusy = false;
    this.render();
    this.#report("marked" in this.dataset ? "" : "test-not-marked");
    this.#result.focus();
  }

  #showResult(score: Record<string, number>): void {
    const reread = this.#lessons.flatMap((lesson) => {
      const missed = this.#questions.findIndex((each) => each.lesson === lesson && !each.isRight);
      if (missed < 0) return [];
      const link = make("a", "", find(lesson.link, "span:not(.g-tick)").textContent);
      link.href = lesson.link.href;
      const question = make("small", "", word("test-question", { number: missed + 1 }));
      return [make("li", "", link, " ", question)];
    });
    this.#result.replaceChildren(
      make("strong", "", word("test-score", score)),
      make("p", "", word(reread.length ? "test-reread" : "test-all-right")),
      ...(reread.length ? [make("ul", "", ...reread)] : []),
    );
  }
}

function shuffled<Item>(items: Item[]): Item[] {
  return items.map((item) => ({ item, place: Math.random() }))
    .sort((a, b) => a.place - b.place).map(({ item }) => item);
}

/** One at random, and not one of `seen` if there is any other. */
function pick(items: string[], seen: unknown[]): string {
  const mixed = shuffled(items);
  return mixed.find((item) => !seen.includes(item)) ?? mixed[0];
}

customElements.define("grader-self-test", SelfTest);
