/** A worked solution's steps open without any script. This adds the focus, and "all at once". */

import { find, findAll, onClick } from "../page.ts";

export function wireSteps(problem: HTMLElement, onToggle = () => {}): void {
  const solution = problem.querySelector<HTMLElement>("[data-solution]");
  if (!solution) return;
  solution.addEventListener("toggle", onToggle, { capture: true });
  const steps = findAll<HTMLDetailsElement>(solution, ".g-step");
  // A step's button goes as the step opens, and must not take the focus with it.
  const open = (step: HTMLDetailsElement) => {
    step.open = true;
    find(step, "div").focus({ preventScroll: true });
  };
  for (const step of steps) {
    find(step, "summary").addEventListener("click", (event) => {
      event.preventDefault();
      open(step);
    });
  }
  onClick(solution, "[data-all-steps]", () => {
    const [first, ...rest] = steps.filter((step) => !step.open);
    for (const step of rest) step.open = true;
    open(first);
  });
}

/** Whether the student has opened the solution as far as the end of that part's. */
export function hasSeenSolved(problem: HTMLElement, name: string): boolean {
  const solution = problem.querySelector("[data-solution][open]");
  const section = solution?.querySelector(`[data-solves="${name}"]`) ?? solution;
  return !!section && !section.querySelector(".g-step:not([open])");
}
