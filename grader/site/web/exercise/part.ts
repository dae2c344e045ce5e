/** One part of an exercise: has its answer checked, and shows the verdict beside it. */

import { find, make, reveal, setData, word } from "../page.ts";
import { isReady, type Problem } from "../python/python.ts";
import { troubleNotice } from "../storage/backup.ts";
import { type Answer, type Checked, type PartWork, same, type Verdict } from "../storage/saved.ts";
import { type Field, tone } from "./fields/field.ts";
import { createField } from "./fields/index.ts";

/** What a part needs of the exercise around it. */
export interface Owner {
  problem: Problem;
  parts: Part[];
  workOn(name: string): PartWork | undefined;
  record(name: string, work: PartWork): void;
  /** Takes a new verdict on an old answer, which is no new attempt. */
  confirm(name: string, work: PartWork): void;
  /** What Enter does where answers are marked only at the end. */
  insteadOfChecking?(form: HTMLFormElement): void;
}

export class Part {
  /** The part that the student last typed in, on the whole page. */
  static #inUse?: Part;

  readonly name: string;
  readonly key: string;
  readonly field: Field;
  #verdict: HTMLElement;
  #stop: HTMLElement | null;
  #said = "";
  /** The draft last put into, or taken from, the boxes. */
  #draft: Answer;
  #pending?: { answer: Answer; run: AbortController };
  #confirming?: Answer;

  constructor(readonly form: HTMLFormElement, readonly index: number, readonly owner: Owner) {
    this.name = owner.problem.parts[index].name;
    this.key = form.dataset.key!;
    this.#verdict = find(form, ".g-verdict");
    this.field = createField(form, { onEdit: () => this.#edit(), onSend: () => this.#send() });
    this.#draft = this.field.untouched;
    this.#stop = form.querySelector("[data-abort]");
    this.#stop?.addEventListener("click", () => this.#pending?.run.abort());
  }

  /** If the student typed or sent before the script had loaded, the function that takes it up. */
  catchUp(): (() => void) | undefined {
    const typed = this.field.answer;
    const isTyped = !same(typed, this.field.untouched);
    const isSent = "sent" in this.form.dataset;
    if (!isTyped && !isSent) return;
    return () => {
      if (isTyped) {
        this.field.answer = typed;
        this.#edit();
      }
      if (isSent) this.#send();
    };
  }

  /** The answer last sent, which later parts may follow from. */
  get sent(): Answer | undefined {
    return this.#pending?.answer ?? this.#work.checked?.answer;
  }

  cancel(): void {
    this.#pending?.run.abort();
    this.#pending = undefined;
  }

  render(): void {
    const { draft, checked, attempts } = this.#work;
    if (!same(draft, this.#draft)) {
      // Restored, imported, cleared or typed in another tab: what was on its way is out of date.
      this.cancel();
      this.field.answer = this.#draft = draft;
    }
    const answer = this.field.answer;
    const waits = same(this.#pending?.answer, answer);
    const shown = !waits && same(checked?.answer, answer) ? checked : undefined;

    setData(this.form, "status", shown?.status);
    this.field.mark(checked);
    this.#showStop();
    if (shown) {
      const count = shown.attempt && attempts > 1 ? word("attempt", { number: attempts }) : "";
      this.#say(tone(shown), this.field.message(shown), count);
    } else {
      this.#say("waiting", waits ? word(isReady() ? "checking" : "waiting") : "");
    }
    troubleNotice(this.form, Part.#inUse === this);
    if (checked && checked.key === undefined) this.#confirm(checked);
  }

  get #work(): PartWork {
    return this.owner.workOn(this.name) ?? { draft: this.field.untouched, attempts: 0 };
  }

  #record(changes: Partial<PartWork>): void {
    const outlastsNumbers = this.field.outlastsNumbers || undefined;
    this.owner.record(this.name, { ...this.#work, ...changes, outlastsNumbers });
  }

  #edit(): void {
    Part.#inUse = this;
    this.#draft = this.field.answer;
    this.#record({ draft: this.#draft });
  }

  #send(): void {
    if (this.owner.insteadOfChecking) return this.owner.insteadOfChecking(this.form);
    const answer = this.field.answer;
    if (same(answer, this.#pending?.answer)) return;
    const differs = !same(answer, this.sent);
    const show = () => reveal(this.#verdict, this.form);
    this.check(answer).then(show);
    if (!isReady()) show(); // What it is waiting for.
    if (!differs) return;
    for (const later of this.owner.parts.slice(this.index + 1)) {
      const follows = this.owner.problem.parts[later.index].uses.length > 0;
      if (follows && later.sent !== undefined) later.check(later.sent);
    }
  }

  async check(answer = this.field.answer): Promise<void> {
    this.cancel();
    const pending = this.#pending = { answer, run: new AbortController() };
    this.render();
    const checked = await this.#grade(answer, pending.run.signal).catch((fault: Error) => fault);
    if (pending !== this.#pending || !this.form.isConnected) return;
    this.#pending = undefined;
    if (checked instanceof Error) {
      this.render();
      return this.#say("ask", checked.message);
    }
    const { attempts, checked: before } = this.#work;
    const counts = checked.attempt && !(before?.attempt && same(before.answer, answer));
    this.#record({ attempts: attempts + Number(counts), checked });
  }

  /** A verdict of format 1 does not say which key it is for, so its answer is checked again. */
  async #confirm(old: Checked): Promise<void> {
    if (this.field.outlastsNumbers || same(this.#confirming, old.answer)) return;
    this.#confirming = old.answer;
    const checked = await this.#grade(old.answer).catch(console.warn);
    this.#confirming = checked ? undefined : old.answer;
    const work = this.#work;
    if (!checked || !this.form.isConnected || !same(work.checked, old)) return;
    this.owner.confirm(this.name, { ...work, checked });
  }

  async #grade(answer: Answer, stop?: AbortSignal): Promise<Checked> {
    const { problem, parts } = this.owner;
    const earlier = parts.slice(0, this.index)
      .filter((part) => part.sent !== undefined && !part.field.outlastsNumbers)
      .map((part) => [part.name, part.sent]);
    const answers = { ...Object.fromEntries(earlier), [this.name]: answer };
    return toKeep(await this.field.grade(problem, this.name, answers, stop), answer, this.key);
  }

  #showStop(): void {
    if (!this.#stop) return;
    if (!this.#pending && this.#stop === document.activeElement) {
      find(this.form, ".g-primary").focus({ preventScroll: true });
    }
    this.#stop.hidden = !this.#pending;
  }

  #say(tone: string, message: string, aside = ""): void {
    const said = message && tone + message + aside;
    if (said === this.#said) return;
    this.#said = said;
    const line = make("p", "", make("span", "", message));
    line.dataset.tone = tone;
    if (aside) line.append(make("small", "", aside));
    this.#verdict.replaceChildren(...(message ? [line] : []));
  }
}

function toKeep(verdict: Verdict, answer: Answer, key: string): Checked {
  const { status, right, attempt, reading, messages, falseLink } = verdict;
  const cells = verdict.cells.map(({ status, right }) => ({ status, right }));
  return { answer, key, status, right, attempt, reading, messages, cells, falseLink };
}
