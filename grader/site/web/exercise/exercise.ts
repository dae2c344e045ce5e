/** <grader-exercise>: one problem at a time, drawn from the saved work and adding to it. */

import { button, find, findAll, make, onClick, setData, setText, word } from "../page.ts";
import { prepare, type Problem, start } from "../python/python.ts";
import { Earlier } from "../storage/earlier.ts";
import { type PartWork, type State, UNKNOWN, type Work } from "../storage/saved.ts";
import { SavedWorkView, Slot } from "../storage/store.ts";
import { fresh, isSolved, replaced, sittingOf, stateOf } from "../storage/work.ts";
import { Guess } from "./guess.ts";
import { type Owner, Part } from "./part.ts";
import { showState } from "./progress.ts";
import { hasSeenSolved, wireSteps } from "./steps.ts";
import { fetchVariants, type Variant } from "./variants.ts";

class Exercise extends SavedWorkView implements Owner {
  problem!: Problem;
  parts: Part[] = [];
  #slot!: Slot;
  #earlier!: Earlier;
  #guess?: Guess;
  #variants?: Variant[];
  /** The problem as the page came with it, which may show some of its steps. */
  #placed?: Pick<Variant, "variant" | "html">;
  #fetching: "running" | "failed" | undefined;
  /** Stands in for the problem while the student's own numbers are not here. */
  #wait = Object.assign(make("div", "g-wait"), { role: "alert" });

  protected override mount(): void {
    start();
    this.#slot = new Slot("exercises", this.dataset.exercise!);
    this.#earlier = new Earlier(this.#slot, () => this.#showStory());
    addEventListener("online", () => this.#wait.querySelector("button")?.click());
    // On the practice page an exercise starts empty.
    if (!this.firstElementChild) return;
    const html = this.innerHTML;
    this.#wire();
    this.#placed = { variant: this.problem.variant, html };
    const catchUps = this.parts.flatMap((part) => part.catchUp() ?? []);
    // What was typed before the script loaded belongs to the numbers that were showing.
    if (catchUps.length && this.#isWaiting) this.#begin(this.problem.variant);
    this.render();
    for (const catchUp of catchUps) catchUp();
  }

  protected render(): void {
    if (this.#isWaiting) return this.#showWait();
    this.#wait.remove();
    const wanted = this.#variants?.find(({ variant }) => variant === this.#slot.work?.variant);
    const shown = wanted ?? this.#variants?.[0];
    if (shown && shown.variant !== this.problem?.variant) this.#show(shown);
    find(this, ".g-problem").hidden = false;

    const work = this.#work;
    const tried = Object.values(work.parts).some(({ attempts }) => attempts > 0);
    showState(this, this.#state);
    setData(this, "tried", tried ? "" : undefined);
    for (const part of this.parts) part.render();
    this.#guess?.render(work, hasSeenSolved(this, this.problem.guess!));
    this.#earlier.render();
    setText(find(this, "[data-changed]"), work.changed ? word("changed") : "");
    const notice = this.#fetching === "failed" ? word("not-fetched") : "";
    setText(find(this, "[data-unreachable]"), notice);
  }

  workOn(name: string): PartWork | undefined {
    return this.#work.parts[name];
  }

  record(name: string, part: PartWork): void {
    const work = this.#work;
    const parts = { ...work.parts, [name]: part };
    this.#earlier.endUndo();
    const changed = work.changed && part.checked === work.parts[name]?.checked;
    this.#save({ parts, changed }, this.#stateWith(parts, name));
  }

  confirm(name: string, part: PartWork): void {
    const work = this.#work;
    const parts = { ...work.parts, [name]: part };
    const isOverturned = work.parts[name].checked?.right && part.checked?.status === "wrong";
    if (isOverturned) this.#save({ parts, changed: true }, "started");
    else this.#save({ parts });
  }

  get #state(): State {
    return stateOf(this.#slot.work, this.dataset.fingerprint!);
  }

  /** Until the student's own numbers are here, answers must not go to the default ones. */
  get #isWaiting(): boolean {
    if (this.#variants) return false;
    const saved = this.#slot.work?.variant;
    return !this.problem || (saved !== undefined && saved !== this.problem.variant);
  }

  /** The saved work as it applies here: drafts always do, and verdicts only to their own key. */
  get #work(): Work {
    const { variant } = this.problem;
    const saved = this.#slot.work ?? fresh(variant);
    const parts = { ...saved.parts };
    let changed = saved.changed || saved.variant !== variant;
    for (const { name, key } of this.parts) {
      const checked = parts[name]?.checked;
      if (!checked || (saved.variant === variant && (checked.key ?? key) === key)) continue;
      parts[name] = { ...parts[name], attempts: 0, checked: undefined };
      changed = true;
    }
    return { ...saved, variant, parts, changed };
  }

  #save(changes: Partial<Work>, state = this.#state): void {
    const saved = this.#slot.work;
    let work = { ...this.#work, ...changes };
    if (saved && saved.variant !== work.variant) work = replaced(saved, sittingOf(work));
    const { [UNKNOWN]: _, ...states } = work.states;
    states[this.dataset.fingerprint!] = state === "new" ? "started" : state;
    this.#slot.save({ ...work, states });
  }

  /** A tick, once earned, stays through other numbers. A miss stays until every part is right. */
  #stateWith(parts: Work["parts"], name: string): State {
    if (this.parts.every((part) => parts[part.name]?.checked?.right)) return "solved";
    const { checked } = parts[name];
    const isMiss = checked !== this.workOn(name)?.checked && checked?.attempt && !checked.right;
    if (!isMiss) return this.#state;
    return isSolved(this.#state) ? "again" : "missed";
  }

  #wire(): void {
    this.problem = JSON.parse(find(this, "[data-problem]").dataset.problem!);
    prepare(this.problem);
    this.parts = findAll<HTMLFormElement>(this, "form[data-part]")
      .map((form, index) => new Part(form, index, this));
    for (const { form, name } of this.parts) {
      form.addEventListener("focusin", () => prepare(this.problem, name));
    }
    if (this.problem.guess) this.#guess = new Guess(this, (guess) => this.#save({ guess }));
    wireSteps(this, () => this.render());
    onClick(this, "[data-start-over]", () => {
      this.#begin(this.problem.variant);
      this.#earlier.element.querySelector("button")?.focus();
    });
    this.querySelector("[data-new-numbers]")?.addEventListener("click", () => this.#newNumbers());
    find(this, ".g-help").append(this.#earlier.element);
  }

  #show({ variant, html }: Variant): void {
    for (const part of this.parts) part.cancel();
    this.innerHTML = variant === this.#placed?.variant ? this.#placed.html : html;
    this.#wire();
  }

  #begin(variant: string, parts: Work["parts"] = {}): void {
    for (const part of this.parts) part.cancel();
    for (const fold of findAll<HTMLDetailsElement>(this, "details")) fold.open = false;
    this.#earlier.setAside(variant, parts);
  }

  /** The story is what to read next, for a screen reader too. */
  #showStory(): void {
    if (this.#isWaiting) return;
    find(this, ".g-story").focus({ preventScroll: true });
    find(this, ".g-head").scrollIntoView({ block: "nearest" });
  }

  async #newNumbers(): Promise<void> {
    const shown = this.problem.variant;
    await this.#fetch();
    const variants = this.#variants?.filter(({ offered }) => offered);
    if (!variants || !this.isConnected) return;
    const next = variants.findIndex(({ variant }) => variant === shown) + 1;
    const lasting = this.parts
      .filter(({ name, field }) => field.outlastsNumbers && this.workOn(name))
      .map(({ name }) => [name, this.workOn(name)]);
    this.#begin(variants[next % variants.length].variant, Object.fromEntries(lasting));
    this.#showStory();
  }

  #showWait(): void {
    if (!this.#fetching) return void this.#fetch();
    const hasFailed = this.#fetching === "failed";
    if (this.#wait.isConnected && this.#wait.dataset.fetching === this.#fetching) return;
    this.#wait.dataset.fetching = this.#fetching;
    this.querySelector(".g-problem")?.setAttribute("hidden", "");
    this.prepend(this.#wait);
    if (!hasFailed) return this.#wait.replaceChildren(make("p", "g-rule", word("loading")));
    const actions = make("div", "g-actions", button(word("try-again"), () => this.#fetch()));
    if (this.problem) {
      actions.append(button(word("first-numbers"), () => this.#begin(this.problem.variant)));
    }
    const cause = word(this.problem ? "own-not-fetched" : "not-fetched");
    this.#wait.replaceChildren(make("p", "g-notice", cause), actions);
  }

  async #fetch(): Promise<void> {
    if (this.#variants) return;
    this.#fetching = "running";
    this.render();
    this.#variants ??= await fetchVariants(this.dataset.variants!);
    this.#fetching = this.#variants ? undefined : "failed";
    if (this.isConnected) this.render();
  }
}

customElements.define("grader-exercise", Exercise);
