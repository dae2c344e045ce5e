// The gradebook, and the files that are saved at the end.

import { button, make } from "../page.ts";
import { zipOf } from "../python/batch.ts";
import { offerFile } from "../transfer.ts";
import { at, inDeskWords, offer, tell, word } from "./dom.ts";
import type { Settings, View } from "./shapes.ts";
import { panel } from "./tabs.ts";
import { ask, desk, onChange, revise, task } from "./work.ts";

interface Results {
  zip: string;
  files: Record<string, string>;
}

/** The files worth saving by themselves, without their suffixes. */
const RETURNED = ["gradebook", "moodle-feedback", "mail-merge", "results", "scores"];
const written = new WeakMap<View, Results>();

async function results(): Promise<Results> {
  const view = desk.view;
  // With no marks, Python says why.
  if (!view || !written.has(view)) written.set(view!, await ask<Results>("results"));
  return written.get(view!)!;
}

function download(name: string, pick: (results: Results) => string): void {
  task(async () => {
    offerFile(name, zipOf(pick(await results())));
    tell(desk.view!.open ? word("saved-early", { count: desk.view!.open }) : "");
  });
}

function row(name: string, about: string, act: () => void): HTMLElement {
  return make("li", "", button(name, act), make("span", "", about));
}

panel("return", () => {
  at("returned").replaceChildren();
  at("no-gradebook").hidden = Boolean(desk.view?.gradebook);
  if (!desk.view) return;
  task(async () => {
    if (!desk.view || desk.view.gradebook?.fault) return;
    const names = Object.keys((await results()).files);
    const rows = RETURNED.flatMap((stem) =>
      names.filter((name) => name.startsWith(`${stem}.`)).map((name) =>
        row(name, word(`about-${stem}`), () => download(name, ({ files }) => files[name]))
      )
    );
    at("returned").replaceChildren(...rows);
  });
});

at("download").addEventListener("click", () => download("results.zip", ({ zip }) => zip));
at("overrides").addEventListener("click", () => {
  task(async () => offerFile("overrides.toml", await ask<string>("overrides_file")));
});

const column = at<HTMLSelectElement>("gradebook-column");
const scale = at<HTMLSelectElement>("gradebook-marks");
const comments = at<HTMLInputElement>("gradebook-comments");

function choose(control: { value: string } & HTMLElement, setting: keyof Settings): void {
  control.addEventListener("change", () => {
    const value = control.value.trim() || undefined;
    revise(({ settings }) => ({ settings: { ...settings, [setting]: value } }));
  });
}
choose(column, "gradebook_column");
choose(scale, "gradebook_marks");
choose(comments, "gradebook_comments");

onChange(() => {
  const [book, { settings }] = [desk.view?.gradebook, desk.work];
  at("gradebook").hidden = !book;
  if (!book) return;
  const { fault, count } = book;
  const columns = book.columns.map((title) => [title, title]);
  offer(column, [["", word("choose")], ...columns], settings.gradebook_column ?? book.column ?? "");
  scale.value = settings.gradebook_marks ?? "";
  scale.parentElement!.hidden = !scale.value && fault?.code !== "grading.gradebook-maximum";
  if (document.activeElement !== comments) comments.value = settings.gradebook_comments ?? "";
  at("gradebook-said").className = fault ? "g-notice" : "g-rule";
  at("gradebook-said").textContent = fault
    ? inDeskWords(fault.message)
    : word("gradebook-filled", { count, by: book.matched_by! });
});
