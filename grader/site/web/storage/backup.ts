/** <grader-backup>: export, import and clear the saved work, and say when it is not being saved. */

import { button, find, make, onClick, setText, word } from "../page.ts";
import { offerFile, offerText, onBroughtIn } from "../transfer.ts";
import { parse, type Saved, SHELVES } from "./saved.ts";
import { clear, exportText, load, save, SavedWorkView, storageTrouble } from "./store.ts";
import { contents, merge } from "./work.ts";

class Backup extends SavedWorkView {
  protected override mount(): void {
    const outcome = find(this, "[data-outcome]");
    const report = (text: string) => outcome.textContent = text;
    onClick(this, "[data-export]", () => outcome.replaceChildren(download()));
    onClick(this, "[data-clear]", () => {
      if (confirm(word("confirm-clear"))) report(word(clear() ? "cleared" : "not-cleared"));
    });
    onBroughtIn(this, (text) => {
      const found = parse(text);
      report(typeof found === "string" ? word(`file-${found}`) : restore(found));
      return typeof found !== "string";
    });
  }

  protected render(): void {
    const trouble = storageTrouble();
    setText(find(this, "[data-trouble]"), trouble ? word(`storage-${trouble}`) : "");
  }
}

/** Ends `place` with a warning while work is not being saved, if the student is working there. */
export function troubleNotice(place: HTMLElement, isInUse: boolean): void {
  const trouble = isInUse ? storageTrouble() : undefined;
  const shown = place.querySelector<HTMLElement>(":scope > [data-unsaved]");
  if (shown?.dataset.unsaved === trouble) return;
  shown?.remove();
  if (!trouble) return;
  const text = word(`storage-${trouble}`);
  const warning = make("span", "", text);
  const keep = button(word("export-now"), () => warning.replaceChildren(text, download()));
  const notice = make("p", "g-unsaved", warning, keep);
  notice.role = "alert";
  notice.dataset.unsaved = trouble;
  place.append(notice);
}

/** An app's own browser may ignore a download, so this gives a note that offers the work as text. */
function download(): HTMLElement {
  const file = "bayes-progress.json";
  offerFile(file, exportText());
  const box = Object.assign(make("textarea", "g-box"), { readOnly: true, hidden: true });
  box.ariaLabel = word("as-text");
  const said = make("span", "", word("export-asked", { file }));
  const copy = button(word("copy"), async () => {
    said.textContent = word(await offerText(box, exportText()) ? "copied" : "copy-by-hand");
  });
  return make("span", "g-exported", said, copy, box);
}

function restore(found: Saved): string {
  const before = load();
  const after = merge(before, found);
  const isStored = save(after);

  const [had, has, given] = [before, after, found].map(shown);
  const added = [...has].filter((answer) => !had.has(answer)).length;
  const aside = [...had, ...given].filter((answer) => !has.has(answer)).length;
  return [
    word(isStored ? "imported" : "imported-unsaved", { added, kept: has.size - added }),
    aside ? word("imported-aside", { count: aside }) : "",
  ].join(" ").trim();
}

/** Every answer and edited cell that the pages would show. */
function shown(saved: Saved): Set<string> {
  return new Set(
    SHELVES.flatMap((shelf) =>
      Object.entries(saved[shelf]).flatMap(([id, work]) =>
        contents(work).typed.map((answer) => shelf + id + answer)
      )
    ),
  );
}

customElements.define("grader-backup", Backup);
