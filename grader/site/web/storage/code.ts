/** Keeps a cell's edited code with the rest of the saved work. */

import type { Editor } from "../cells/editor.ts";
import { lang, siteRoot } from "../runtime.ts";
import { troubleNotice } from "./backup.ts";
import { Earlier } from "./earlier.ts";
import { SavedWorkView, Slot } from "./store.ts";
import { fresh } from "./work.ts";

/** Put it in the cell: it shows Undo, earlier versions, and a warning if nothing can be saved. */
export class KeptCode extends SavedWorkView {
  #editor: Editor;
  #slot: Slot;
  #earlier: Earlier;
  #edited = false;

  /** `name` tells this cell from the others on its page, and is the same in every language. */
  constructor(editor: Editor, name: string) {
    super();
    this.#editor = editor;
    this.#slot = new Slot("cells", `${pageAddress()}#${name}`);
    this.#earlier = new Earlier(this.#slot);
    this.append(this.#earlier.element);
  }

  /** Call it whenever the editor's code changes. */
  edited(): void {
    const { code, original } = this.#editor;
    if (code === this.#code) return;
    this.#edited = true;
    this.#earlier.endUndo();
    const work = this.#slot.work ?? fresh("");
    const parts = { code: { draft: code, attempts: 0 } };
    this.#slot.save({ ...work, parts: code === original ? {} : parts });
  }

  /** Puts the original back in the editor, and sets the student's code aside. */
  reset(): void {
    if (this.#code !== this.#editor.original) this.#earlier.setAside("");
  }

  get #code(): string {
    return String(this.#slot.work?.parts.code?.draft ?? this.#editor.original);
  }

  protected render(): void {
    this.#editor.code = this.#code;
    this.#earlier.render();
    troubleNotice(this, this.#edited);
  }
}

/** The same for a page in each language. */
function pageAddress(): string {
  const address = location.pathname.slice(siteRoot.pathname.length).replace(/index\.html$/, "");
  return address.replace(new RegExp(`^${lang}(-\\w+)?/`), "");
}

customElements.define("grader-kept-code", KeptCode);
