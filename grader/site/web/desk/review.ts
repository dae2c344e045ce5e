// Equal answers as one row each, and the keys that settle them.

import { button, find, findAll, make, onEnter } from "../page.ts";
import { at, field, input, offer, root, withProse, word } from "./dom.ts";
import { drawQueries } from "./queries.ts";
import type { Decision, Group, Question } from "./shapes.ts";
import { panel } from "./tabs.ts";
import { ask, desk, step, task } from "./work.ts";

const review = panel("review", draw);
const form = at<HTMLFormElement>("decide");
const [note, points] = [field(form, "note"), field(form, "points")];
const browse = at<HTMLSelectElement>("browse");

let groups: Group[] = [];
let current: Group | undefined;
/** The criteria ticked so far, counted from 1. */
let met = new Set<number>();
let last: { kind: string; decision: Decision } | undefined;
let reading = -1;
/** Groups whose decision is on its way to Python. The next key press is for another. */
const deciding = new Set<string>();

const isOpen = (group: Group) => group.open && !deciding.has(group.id);
const isWritten = (group: Group) => group.kind.startsWith("needs-marking");
const openOfKind = (kind?: string) => groups.filter((it) => it.kind === kind && isOpen(it));
const answersIn = (some: Group[]) => some.reduce((sum, it) => sum + it.students.length, 0);
const credit = (share: string): Decision => ({ action: "credit", share });

function draw(): void {
  const { view } = desk;
  if (reading !== desk.readings) {
    [reading, current, last] = [desk.readings, undefined, undefined];
    const parts = view?.scores.parts ?? [];
    const all = parts.map(({ id }) => [id, word("all-answers", { part: id })]);
    offer(browse, [["", word("to-decide")], ...all], "");
  }
  drawQueries();
  at("settled").hidden = view?.open !== 0;
  if (!browse.value) return drawGroups(view?.groups ?? []);
  task(async () => browse.value && drawGroups(await ask("answers", { part: browse.value })));
}

function drawGroups(found: Group[]): void {
  const byKind = new Map<string, Group[]>(found.map((group) => [group.kind, []]));
  for (const group of found) byKind.get(group.kind)!.push(group);
  groups = [...byKind.values()].flat();
  at("groups").replaceChildren(...[...byKind.values()].map(kindList));
  at("deciding").hidden = !groups.length;
  select(groups.find(({ id }) => id === current?.id) ?? groups.find(isOpen) ?? groups[0]);
}

function kindList(some: Group[]): HTMLElement {
  const [first, open] = [some[0], some.filter((group) => group.open)];
  const heading = make("div", "g-kind", make("b", "", first.kind_name));
  if (open.length > 1 && !isWritten(first)) {
    const all = (label: string, decision: Decision) =>
      button(word(label), () => decide(openOfKind(first.kind), decision));
    const canSuggest = open.every((group) => group.suggested?.action === "read-as");
    heading.append(
      canSuggest ? all("all-suggested", { action: "suggested" }) : all("all-full", credit("1")),
      all("all-none", credit("0")),
    );
  }
  return make("div", "", heading, ...some.map(row));
}

function row(group: Group): HTMLElement {
  const mark = group.open ? word("open") : `${group.points.join(", ")} / ${group.out_of}`;
  const element = make(
    "button",
    "g-group",
    make("span", "g-typed", group.answers.slice(0, 3).join("  ·  ").slice(0, 200) || "—"),
    make("small", "", `${group.part} × ${group.students.length}`),
    make("span", group.open ? "g-mark g-open" : "g-mark", mark),
  );
  Object.assign(element, { type: "button", tabIndex: -1, onclick: () => select(group) });
  element.dataset.group = group.id;
  return element;
}

function select(group: Group | undefined): void {
  const isAnother = group?.id !== current?.id;
  current = group;
  const list = at("groups");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const chosen = group && list.querySelector<HTMLElement>(`[data-group="${CSS.escape(group.id)}"]`);
  if (chosen) chosen.ariaCurrent = "true";
  if (chosen && isAnother) list.scrollTop = chosen.offsetTop - list.clientHeight / 2;
  describe(group);
  if (isAnother || !group) showQuestion(group);
}

function suggestion({ suggested }: Group): string {
  if (suggested?.action === "read-as") return word("read-as", { text: suggested.text! });
  const plain = { "0": "none", "1": "full" }[suggested?.share ?? ""];
  return plain ? word(plain) : word("share", { share: suggested?.share ?? "" });
}

function describe(group: Group | undefined): void {
  const rest = answersIn(openOfKind(last?.kind));
  at("rest").hidden = !rest;
  const kind = groups.find(({ kind }) => kind === last?.kind)?.kind_name ?? "";
  find(at("rest"), "span").textContent = word("rest", { count: rest, kind });
  const names = group?.students.map((student) => student.join(" ").trim()) ?? [];
  const facts = {
    answer: group?.answers.slice(0, 5).join("\n"),
    reading: group?.answers.includes(group.reading!) ? "" : group?.reading,
    solved: group?.key,
    why: group && !isWritten(group) ? group.why : "",
    who: names.slice(0, 6).join(", ") + (names.length > 6 ? ` … (${names.length})` : ""),
    given: group?.open === false ? `${group.points.join(", ")} / ${group.out_of}` : "",
  };
  for (const [name, text] of Object.entries(facts)) {
    at(name, form).textContent = text ?? "";
    at(name, form).parentElement!.hidden = !text;
  }
  if (!group) return;
  at("answer").classList.toggle("g-written", isWritten(group));
  at("suggest").hidden = !group.suggested && !isWritten(group);
  find(at("suggest"), "span").textContent = isWritten(group)
    ? word("give-ticked")
    : word("suggested", { what: suggestion(group) });
  at("reopen").hidden = !group.decided.length;
  points.max = group.out_of;
}

function showQuestion(group: Group | undefined): void {
  note.value = group?.decided[0]?.note ?? "";
  points.value = "";
  met = new Set(group?.decided[0]?.met);
  for (const name of ["criteria", "question", "solution"]) at(name).replaceChildren();
  task(async () => {
    if (!group || group.id !== current?.id || reading !== desk.readings) return;
    const found = await ask<Question>("question", { group: group.id });
    if (group.id !== current?.id) return;
    withProse(at("question"), found.question_html);
    withProse(at("solution"), found.solution_html).parentElement!.hidden = !found.solution_html;
    at("criteria").replaceChildren(...isWritten(group) ? found.criteria_html.map(criterion) : []);
  });
}

function criterion(html: string, place: number): HTMLElement {
  const box = input({ type: "checkbox", checked: met.has(place + 1) });
  box.addEventListener("change", () => tick(place + 1));
  const text = withProse(make("span", ""), html);
  return make("label", "g-option", box, make("kbd", "", `${place + 1}`), text);
}

function tick(number: number): void {
  if (!met.delete(number)) met.add(number);
  findAll<HTMLInputElement>(at("criteria"), "input").forEach((box, place) => {
    box.checked = met.has(place + 1);
  });
}

function decide(some: Group[], decision: Decision): void {
  if (!some.length) return;
  const ids = some.map(({ id }) => id);
  const moves = decision.action !== "clear";
  last = moves && !isWritten(some[0]) ? { kind: some[0].kind, decision } : undefined;
  for (const id of ids) deciding.add(id);
  step("decide", { groups: ids, decision }).then(() => {
    for (const id of ids) deciding.delete(id);
    describe(current);
  });
  const place = groups.indexOf(current!);
  const next = [...groups.slice(place), ...groups].find(isOpen);
  select(moves && next || current);
  root.focus({ preventScroll: true });
}

function decideCurrent(decision: Decision): void {
  if (current) decide([current], { ...decision, note: note.value });
}

function move(by: number): void {
  select(groups[groups.indexOf(current!) + by] ?? current);
}

/** Goes back to the group that the undone step was about. */
function undo(): void {
  last = undefined;
  let before = new Map<string, string>();
  task(() => before = new Map(groups.map((group) => [group.id, JSON.stringify(group.decided)])));
  step("undo").then(() => {
    const undone = groups.find((group) => before.get(group.id) !== JSON.stringify(group.decided));
    if (undone) select(undone);
  });
}

const ACTS: Record<string, () => void> = {
  f: () => decideCurrent(credit("1")),
  h: () => decideCurrent(credit("1/2")),
  x: () => decideCurrent(credit("0")),
  s: () => {
    if (current && isWritten(current)) decideCurrent({ action: "criteria", met: [...met] });
    else if (current?.suggested) decideCurrent({ action: "suggested" });
  },
  a: () => last && decide(openOfKind(last.kind), last.decision),
  c: () => decideCurrent({ action: "clear" }),
  n: () => note.focus(),
  p: () => points.focus(),
  u: undo,
  j: () => move(1),
  k: () => move(-1),
  arrowdown: () => move(1),
  arrowup: () => move(-1),
};

for (const control of findAll(root, "[data-act]")) {
  control.addEventListener("click", ACTS[control.dataset.act!]);
}

root.addEventListener("keydown", (event) => {
  const target = event.target as HTMLElement;
  const isTyping = target.matches("input:not([type=checkbox]), select, textarea");
  if (isTyping && event.key === "Escape") root.focus({ preventScroll: true });
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !desk.view) return;
  const key = event.key === "Enter" && target === root ? "s" : event.key.toLowerCase();
  if (review.hidden || (!current && key !== "u")) return;
  const isCriterion = /^[1-9]$/.test(key) && isWritten(current!);
  if (!isCriterion && !Object.hasOwn(ACTS, key)) return;
  event.preventDefault();
  if (event.repeat && !/^(j|k|arrow.*)$/.test(key)) return; // A key held down decides only once.
  at("deciding").scrollIntoView({ block: "nearest" });
  if (!isCriterion) return ACTS[key]();
  const count = at("criteria").childElementCount;
  if (!count || Number(key) <= count) tick(Number(key));
});

function givePoints(): void {
  if (!current || points.value === "" || !points.reportValidity()) return points.focus();
  const [given, most] = [points.value, current.out_of].map((it) => Math.round(Number(it) * 1e6));
  decideCurrent(credit(`${given}/${most || 1}`));
}

at("give").addEventListener("click", givePoints);
onEnter(form, (box) => {
  if (box === points) givePoints();
  else if (box === note) root.focus({ preventScroll: true });
  else ACTS.s();
});
browse.addEventListener("change", draw);
