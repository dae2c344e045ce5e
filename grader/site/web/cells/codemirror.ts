// CodeMirror, set up for Python. It is a download of its own, which only editor.ts asks for.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { EditorEvents } from "./editor.ts";

// Pygments' class names, so that one set of colours serves before and after the editor loads.
const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: [tags.string, tags.escape], class: "s" },
  { tag: tags.number, class: "m" },
  { tag: tags.comment, class: "c" },
]);

export function createView(doc: string, label: string, events: EditorEvents): EditorView {
  const run = () => {
    events.onRun();
    return true;
  };
  return new EditorView({
    doc,
    extensions: [
      // Tab indents. CodeMirror lets it move the focus instead just after Escape.
      keymap.of([{ key: "Shift-Enter", run }, indentWithTab, ...defaultKeymap, ...historyKeymap]),
      history(),
      pythonLanguage,
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(colours),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && events.onChange()),
    ],
  });
}
