/** Work leaving and entering a page: as a file, or as text where a browser ignores downloads. */

import { find, make, onClick } from "./page.ts";

/** No browser stores more, so nothing that a page saved is larger. */
const LARGEST_FILE = 16 * 2 ** 20;

/** Asks the browser to save a file. A page cannot learn whether it did. */
export function offerFile(name: string, content: BlobPart): void {
  const type = name.endsWith(".json") ? "application/json" : "application/octet-stream";
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Says whether the clipboard took the text. It is selected in `box` too, to be copied by hand. */
export async function offerText(box: HTMLTextAreaElement, text: string): Promise<boolean> {
  Object.assign(box, { value: text, hidden: false }).select();
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Wires a button for files and a box for pasting. `take` gets the text of a chosen file, which is
 * empty if it cannot be read, or what was pasted. It says whether that text was whole.
 */
export function onBroughtIn(parent: HTMLElement, take: (text: string) => boolean): void {
  const chooser = find<HTMLInputElement>(parent, "input[type=file]");
  const box = find<HTMLTextAreaElement>(parent, "[data-paste]");
  onClick(parent, "[data-load]", () => chooser.click());
  chooser.addEventListener("change", async () => {
    const [file] = chooser.files!;
    if (file) take(file.size > LARGEST_FILE ? "" : await file.text().catch(() => ""));
    chooser.value = ""; // So that the same file can be chosen again.
  });
  // A long text may come in several pieces, so the box keeps what is not whole yet.
  box.addEventListener("input", () => {
    if (box.value && take(box.value.trim())) box.value = "";
  });
}
