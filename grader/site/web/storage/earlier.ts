/** Work that was set aside, with the buttons that bring it back. */

import { button, make, word } from "../page.ts";
import { lang } from "../runtime.ts";
import { isBlank, same, type Sitting } from "./saved.ts";
import type { Slot } from "./store.ts";
import { replaced } from "./work.ts";

export class Earlier {
  readonly element = make("div", "g-earlier");
  #shown: unknown;
  /** What has just been set aside, until the student types again. */
  #undoable?: Sitting;

  constructor(readonly slot: Slot, readonly onRestore = () => {}) {}

  /** Begins a new sitting in place of the present one, and offers to undo that. */
  setAside(variant: string, parts: Sitting["parts"] = {}): void {
    const next = { variant, updated: 0, parts };
    const before = this.slot.work;
    if (!before) return this.slot.save({ ...next, earlier: [], states: {} });
    const after = replaced(before, next);
    this.#undoable = after.earlier.find((sitting) => sitting.parts === before.parts);
    this.slot.save(after);
  }

  endUndo(): void {
    this.#undoable = undefined;
  }

  render(): void {
    const earlier = this.slot.work?.earlier ?? [];
    const undoable = earlier.find((sitting) => same(sitting.parts, this.#undoable?.parts));
    const shown = JSON.stringify([earlier, undoable]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.element.replaceChildren();
    if (undoable) {
      const undo = button(word("undo"), () => this.#restore(undoable));
      this.element.append(make("p", "g-undo", make("span", "", word("set-aside")), undo));
    } else if (earlier.length) {
      const summary = make("summary", "", word("earlier", { count: earlier.length }));
      const entries = earlier.map((sitting) => this.#entry(sitting));
      this.element.append(make("details", "g-fold", summary, ...entries));
    }
  }

  #entry(sitting: Sitting): HTMLElement {
    const when = new Date(sitting.updated)
      .toLocaleString(lang, { dateStyle: "medium", timeStyle: "short" });
    const answers = Object.values(sitting.parts)
      .map(({ draft, checked }) => checked?.right && isBlank(draft) ? checked.answer : draft)
      .filter((answer) => !isBlank(answer))
      .map((answer) => [answer].flat().join("; "));
    const restore = button(word("bring-back"), () => this.#restore(sitting));
    return make("div", "", make("small", "", when), restore, make("pre", "", answers.join("\n")));
  }

  #restore(sitting: Sitting): void {
    this.endUndo();
    this.slot.save(replaced(this.slot.work!, sitting));
    this.onRestore();
  }
}
