/** The wording and the few DOM helpers that widgets share. */

import { say } from "./runtime.ts";

/** A message of the catalogue's `page` area, in the page's language. */
export const word: typeof say = (code, details) => say(`page.${code}`, details);

/** An element that the templates always write. */
export function find<E extends HTMLElement = HTMLElement>(parent: ParentNode, selector: string): E {
  const found = parent.querySelector<E>(selector);
  if (!found) throw new Error(`missing ${selector}`);
  return found;
}

export function findAll<E extends HTMLElement = HTMLElement>(parent: ParentNode, selector: string) {
  return [...parent.querySelectorAll<E>(selector)];
}

/** A new element. Strings go in as text, never as HTML. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export function button(label: string, onclick: () => void, style = "g-button"): HTMLButtonElement {
  return Object.assign(make("button", style, label), { type: "button", onclick });
}

export function onClick(parent: ParentNode, selector: string, act: () => void): void {
  find(parent, selector).addEventListener("click", act);
}

export function onSubmit(form: HTMLFormElement, act: () => void): void {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

/** Writes only a change, so that a screen reader does not say the same thing again. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setData(element: HTMLElement, name: string, value: string | undefined): void {
  if (value === undefined) delete element.dataset[name];
  else if (element.dataset[name] !== value) element.dataset[name] = value;
}

/** Scrolls just far enough to show a result, unless the reader has left the widget that it is in. */
export function reveal(result: HTMLElement, widget: HTMLElement): void {
  const { top, bottom } = widget.getBoundingClientRect();
  const isBeingRead = top < innerHeight && bottom > 0;
  const isAbove = result.getBoundingClientRect().top < 0;
  if (isBeingRead && !isAbove) result.scrollIntoView({ block: "nearest" });
}

/** Runs `job` one at a time. Calls made meanwhile become one more run, on the newest values. */
export function latestOnly(job: () => Promise<void>): () => Promise<void> {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await job();
      }
    } finally {
      running = false;
    }
  };
}

/** Calls `act` on Enter in a box, but not on the Enter that ends an input method's composition. */
export function onEnter(
  form: HTMLFormElement,
  act: (box: HTMLInputElement, event: KeyboardEvent) => void,
): void {
  let composing = false;
  form.addEventListener("compositionstart", () => composing = true);
  form.addEventListener("compositionend", () => composing = false);
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    // Safari ends the composition before this key goes down, and marks it only by its code.
    if (!composing && !event.isComposing && event.keyCode !== 229) act(event.target, event);
  });
}

/** A theme's shortcuts, such as Material's `p` for the previous page, stay out of the widgets. */
export function keepKeysInWidgets(): void {
  document.addEventListener("keydown", (event) => {
    const isInWidget = event.target instanceof Element && event.target.closest(WIDGETS);
    if (isInWidget && event.key?.length === 1) event.stopPropagation();
  });
}

const WIDGETS = ".g-card, grader-cell, grader-practice";

/** Moves to the first box of the next part in `scope`, or after the last part to `end`. */
export function focusAfter(form: HTMLFormElement, scope: HTMLElement, end: string): void {
  const stops = findAll(scope, `[data-part] :is(input, textarea, [contenteditable]), ${end}`);
  stops[stops.findLastIndex((stop) => form.contains(stop)) + 1].focus();
}
