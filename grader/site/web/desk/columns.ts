// What each column of an export is taken for, and the instructor's corrections.

import { findAll, make, onSubmit } from "../page.ts";
import { at, field, offer, word } from "./dom.ts";
import type { Choices, Columns } from "./shapes.ts";
import { panel } from "./tabs.ts";
import { ask, desk, named, oncePerReading, revise, send, task } from "./work.ts";

const USES = ["student", "name", "first-name", "last-name", "email", "time", "attempt", "status"];
const form = panel("columns", oncePerReading(draw)) as HTMLFormElement;
let parts: string[] = [];

function draw(): void {
  at("sheets").replaceChildren();
  if (!named("export", "handins").length) return;
  const choices = desk.work.settings.choices ?? {};
  field(form, "dates").value = `${choices.day_first ?? ""}`;
  field(form, "encoding").value = choices.encoding ?? "";
  field(form, "sheet").value = choices.sheet ?? "";
  task(async () => {
    await send(desk.work.files);
    if (!named("export", "handins").length) return;
    const found = await ask<Columns>("columns", { settings: desk.work.settings });
    parts = found.parts;
    at("in-order").hidden = !(found.is_assigned && desk.refusal?.code === "intake.needs-parts");
    at("sheets").replaceChildren(...Object.entries(found.sheets).flatMap(sheet));
  });
}

function sheet([name, columns]: [string, Columns["sheets"][string]]): HTMLElement[] {
  const rows = columns.map(({ key, title, use, examples }) => {
    const worded = ["-", ...USES, "version", ...use === "hand-in" ? [use] : []];
    const choices = worded.map((each) => [each, word(`use-${each}`)]);
    const all = choices.concat(parts.map((part) => [part, part]));
    const select = offer(make("select", "g-box"), all, use);
    Object.assign(select.dataset, { key, use });
    const words = make("span", "", make("b", "", title), make("small", "", examples.join(" · ")));
    return make("label", "g-column", words, select);
  });
  return [make("p", "g-heading", name), ...rows];
}

function choose(choices: Choices): void {
  revise(({ settings }) => ({ settings: { ...settings, choices } }));
}

onSubmit(form, () => {
  const earlier = desk.work.settings.choices;
  const selects = findAll<HTMLSelectElement>(form, "[data-key]");
  const corrected = selects.filter((select) => select.value !== select.dataset.use);
  const columns = { ...earlier?.columns };
  for (const select of corrected) columns[select.dataset.key!] = select.value;
  const [dates, encoding, sheet] = ["dates", "encoding", "sheet"].map((name) =>
    field(form, name).value.trim() || undefined
  );
  choose({ ...earlier, columns, encoding, sheet, day_first: dates ? dates === "true" : undefined });
});
at("in-order").addEventListener("click", () => choose({ ...desk.work.settings.choices, parts }));
at("uncorrect").addEventListener("click", () => choose({}));
