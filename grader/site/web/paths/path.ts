/** <grader-path>: some lessons with the student's progress in each, and a self-test on them. */

import { showState, showTally } from "../exercise/progress.ts";
import { find, findAll, setText, word } from "../page.ts";
import type { State } from "../storage/saved.ts";
import { load, SavedWorkView, Slot } from "../storage/store.ts";
import { isSolved, stateOf } from "../storage/work.ts";
import { type Lesson, scoreOf, SelfTest } from "./test.ts";

class Path extends SavedWorkView {
  /** Only one test is open at a time, since two could set the same exercise. */
  static #testing?: Path;

  #lessons: Lesson[] = [];
  #slot!: Slot;
  #test?: SelfTest;

  protected override mount(): void {
    this.#slot = new Slot("tests", this.dataset.path!);
    this.#lessons = findAll<HTMLAnchorElement>(this, "[data-lesson]")
      .map((link) => ({ link, ...JSON.parse(link.dataset.lesson!) }));
    this.querySelector("[data-test]")?.addEventListener("click", () => this.#showTest(!this.#test));
    // After a reload or a change of language, the test that was under way is open again.
    const { work } = this.#slot;
    const isLatest = Object.values(load().tests).every(({ updated }) => updated <= work?.updated!);
    if (work && isLatest && !scoreOf(work) && Object.keys(work.parts).length) this.#showTest(true);
  }

  protected render(): void {
    const saved = load().exercises;
    let solved = 0;
    for (const { link, exercises } of this.#lessons) {
      const states = Object.entries(exercises).map(([id, keys]) => stateOf(saved[id], keys));
      const count = states.filter(isSolved).length;
      showState(link, overall(states));
      setText(find(link, "small"), states.length ? `${count}/${states.length}` : "");
      solved += count;
    }
    showTally(this, solved);
    this.#showTestState();
  }

  #showTestState(): void {
    const toggle = this.querySelector<HTMLElement>("[data-test]");
    if (!toggle) return;
    const { work } = this.#slot;
    const score = work && scoreOf(work);
    const label = this.#test ? "hide" : score ? "see" : work ? "carry-on" : "take";
    setText(toggle, word(`test-${label}`));
    toggle.ariaExpanded = String(Boolean(this.#test));
    setText(find(this, "[data-test-state]"), score ? word("test-last", score) : word("test-about"));
  }

  #showTest(isShown: boolean): void {
    const other = Path.#testing;
    if (isShown && other && other !== this) {
      const top = this.getBoundingClientRect().top;
      other.#showTest(false);
      scrollBy(0, this.getBoundingClientRect().top - top);
    }
    this.#test?.remove();
    this.#test = isShown ? this.appendChild(new SelfTest(this.#slot, this.#lessons)) : undefined;
    if (isShown) Path.#testing = this;
    this.#showTestState();
  }
}

function overall(states: State[]): State {
  if (states.every((state) => state === "new")) return "new";
  return states.every(isSolved) ? "solved" : "started";
}

customElements.define("grader-path", Path);
