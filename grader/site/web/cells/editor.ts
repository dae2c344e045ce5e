// Code that can be edited. The page shows it at once; CodeMirror takes its place when it arrives.

import type { EditorView } from "@codemirror/view";
import { settled } from "../python/python.ts";

export interface Editor {
  code: string;
  readonly original: string;
}

export interface EditorEvents {
  onRun: () => void;
  onChange: () => void;
}

/** `host` is the element that grader.site.cells.editor_html wrote. */
export function createEditor(host: HTMLElement, events: EditorEvents): Editor {
  const plain = host.querySelector("pre")!;
  const original = plain.textContent;
  let view: EditorView | undefined;

  async function upgrade(): Promise<void> {
    // Without the download the code still shows and runs, and the next touch tries again.
    const library = await import("./codemirror.ts").catch(console.warn);
    if (view || !library) return;
    const focused = document.activeElement === plain;
    view = library.createView(plain.textContent, plain.ariaLabel!, events);
    plain.replaceWith(view.dom);
    if (focused) view.focus();
  }

  for (const type of ["pointerenter", "focus"]) plain.addEventListener(type, upgrade);
  plain.addEventListener("keydown", ({ key, shiftKey }) => {
    if (key === "Enter" && shiftKey) events.onRun();
  });
  settled().then(upgrade);

  return {
    original,
    get code() {
      return view ? view.state.doc.toString() : plain.textContent;
    },
    set code(code) {
      if (code === this.code) return;
      if (view) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: code } });
      else plain.textContent = code;
    },
  };
}
