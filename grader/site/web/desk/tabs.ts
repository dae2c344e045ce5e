// The desk's panels. Each is drawn only while it is the one shown.

import { findAll } from "../page.ts";
import { at, root } from "./dom.ts";
import { desk, named, onChange } from "./work.ts";

const tabs = findAll<HTMLButtonElement>(root, "[data-tab]");
const drawers = new Map<string, () => void>();
let shown = "";
let hadMarks = false;

export function panel(name: string, draw: () => void): HTMLElement {
  drawers.set(name, draw);
  return at(`panel="${name}"`);
}

function show(name: string): void {
  shown = name;
  for (const tab of tabs) {
    const isShown = tab.dataset.tab === name;
    tab.ariaPressed = `${isShown}`;
    at(`panel="${tab.dataset.tab}"`).hidden = !isShown;
  }
  drawers.get(name)?.();
}

function isOffered(name: string): boolean {
  if (name === "setting") return true;
  if (name === "columns") return named("export").length > 0 || needsColumns();
  return name !== "" && desk.view !== undefined;
}

function needsColumns(): boolean {
  return desk.refusal?.code.startsWith("intake.") ?? false;
}

for (const tab of tabs) tab.addEventListener("click", () => show(tab.dataset.tab!));

onChange(() => {
  const { view } = desk;
  for (const tab of tabs) tab.hidden = !isOffered(tab.dataset.tab!);
  // Hidden panels are drawn too once the marks have gone, so that none keeps students' data.
  if (!view) { for (const [name, draw] of drawers) name === "setting" || draw(); }
  if (view && !hadMarks) {
    shown = view.open ? "review" : "marks";
    if (document.activeElement === document.body) root.focus({ preventScroll: true });
  } else if (needsColumns()) shown = "columns";
  hadMarks = view !== undefined;
  show(isOffered(shown) ? shown : "");
});
