/** Ticks and tallies, and <grader-progress>, which shows them for one lesson. */

import { find, findAll, setData, setText, word } from "../page.ts";
import type { State } from "../storage/saved.ts";
import { load, SavedWorkView } from "../storage/store.ts";
import { isSolved, stateOf } from "../storage/work.ts";

export function showState(holder: HTMLElement, state: State): void {
  setData(holder, "progress", state);
  const tick = find(holder, ".g-tick");
  setData(tick, "tick", state);
  tick.ariaLabel = tick.title = word(`state-${state}`);
}

/** Brings each entry's tick up to date. An entry names its exercise and that exercise's version. */
export function showStates(entries: HTMLElement[]): void {
  const saved = load().exercises;
  for (const entry of entries) {
    const state = stateOf(saved[entry.dataset.entry!], entry.dataset.fingerprint!);
    if (state !== entry.dataset.progress) showState(entry, state);
  }
}

function solvedEntries(scope: HTMLElement): number {
  return findAll(scope, "[data-entry]").filter(({ dataset }) => isSolved(dataset.progress)).length;
}

/** Writes into the first tally under `scope`. */
export function showTally(scope: HTMLElement, solved = solvedEntries(scope)): void {
  const bar = find<HTMLProgressElement>(scope, ".g-tally progress");
  bar.value = solved;
  setText(find(scope, ".g-tally span"), word("solved-of", { solved, total: bar.max }));
}

class LessonProgress extends SavedWorkView {
  protected render(): void {
    showStates(findAll(this, "[data-entry]"));
    showTally(this);
  }
}

customElements.define("grader-progress", LessonProgress);
