// The desk's wording, and the pieces of the page that its panels share.

import { find, make } from "../page.ts";
import { say } from "../runtime.ts";

export const root = find(document, "[data-desk]");

export const word: typeof say = (code, details) => say(`desk.${code}`, details);

/** The element that the template marks with `data-NAME`. */
export function at<E extends HTMLElement = HTMLElement>(name: string, parent: ParentNode = root) {
  return find<E>(parent, `[data-${name}]`);
}

export function field(form: HTMLFormElement, name: string): HTMLInputElement {
  return form.elements.namedItem(name) as HTMLInputElement;
}

export function input(properties: Record<string, string | boolean>): HTMLInputElement {
  return Object.assign(make("input", properties.type === "checkbox" ? "" : "g-box"), properties);
}

/** Fills a list of choices, each a value and its label. */
export function offer(select: HTMLSelectElement, choices: string[][], value: string) {
  select.replaceChildren(...choices.map(([value, label]) => new Option(label, value)));
  select.value = value;
  return select;
}

/** Shows an author's prose, which grader.prose has made harmless. */
export function withProse<E extends HTMLElement>(element: E, html: string): E {
  return Object.assign(element, { innerHTML: html });
}

const CONTROLS: Record<string, string> = {
  "--dates": "dates",
  "--encoding": "encoding",
  "--sheet": "sheet",
  "--column": "tab-columns",
  "--parts": "tab-columns",
  "--student-column": "tab-columns",
  "--gradebook-column": "gradebook-column",
  "--gradebook-comments": "gradebook-comments",
  "--assignment": "kind-assignment",
  "--bank": "kind-exercise",
  "[extensions]": "extensions",
};

/** A message that the command shares, with the desk's controls in place of its options. */
export function inDeskWords(message: string): string {
  return message.replace(
    /--[a-z-]+|\[extensions\]/g,
    (option) => option in CONTROLS ? `“${word(CONTROLS[option])}”` : option,
  );
}

/** Says what has just happened, or what went wrong, until the next step. */
export function tell(message: string, ...actions: HTMLElement[]): void {
  at("said").replaceChildren(...message ? [make("span", "", message), ...actions] : []);
}
