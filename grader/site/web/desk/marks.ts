// The table of marks, one student's marks and feedback, and the class report.

import { button, findAll, make, onSubmit } from "../page.ts";
import { at, field, input, word } from "./dom.ts";
import type { Student } from "./shapes.ts";
import { panel } from "./tabs.ts";
import { ask, desk, step, task } from "./work.ts";

const filter = at<HTMLInputElement>("find-student");
const dialog = at<HTMLDialogElement>("student");
const form = at<HTMLFormElement>("student-marks");
let opened = "";

panel("marks", draw);
filter.addEventListener("input", draw);

function heading(text: Node | string, scope: string): HTMLElement {
  return Object.assign(make("th", "", text), { scope });
}

function draw(): void {
  const table = at("scores");
  if (!desk.view) {
    dialog.close();
    return table.replaceChildren();
  }
  const { parts, students, out_of } = desk.view.scores;
  const isLate = students.some(({ deduction }) => deduction !== "0");
  const isTimed = students.some(({ submitted }) => submitted);
  const titles = [word("use-student"), word("use-name"), word("total", { out_of })];
  titles.push(...parts.map(({ id }) => id), ...isLate ? [word("deduction")] : []);
  if (isTimed) titles.push(word("use-time"));
  const waiting = new Set(
    desk.view.groups.filter(({ open }) => open)
      .flatMap(({ part, students }) => students.map(([id]) => `${part} ${id}`)),
  );
  const queried = new Set(desk.view.queries.map(({ student }) => student));
  const markCell = (mark: string, isOpen: boolean, style = "") =>
    isOpen
      ? Object.assign(make("td", `g-open ${style}`, `${mark} ?`), { title: word("open") })
      : make("td", style, mark);
  const row = ({ student, name, total, points, deduction, submitted }: Student) => {
    const link = button(student, () => openStudent(student), "g-link");
    const cells = points.map((mark, place) =>
      markCell(mark, waiting.has(`${parts[place].id} ${student}`))
    );
    if (isLate) cells.push(make("td", "", deduction === "0" ? "" : `−${deduction}`));
    if (isTimed) cells.push(make("td", "", submitted));
    const who = [heading(link, "row"), make("td", "", name)];
    return make("tr", "", ...who, markCell(total, queried.has(student), "g-total"), ...cells);
  };
  const wanted = filter.value.trim().toLowerCase();
  const found = students.filter((it) => `${it.student} ${it.name}`.toLowerCase().includes(wanted));
  table.replaceChildren(
    make("thead", "", make("tr", "", ...titles.map((title) => heading(title, "col")))),
    make("tbody", "", ...found.map(row)),
  );
}

export function openStudent(id: string): void {
  const student = desk.view?.scores.students.find(({ student }) => student === id);
  if (!student) return;
  opened = id;
  at("student-name").textContent = `${id} ${student.name}`;
  const boxes = desk.view!.scores.parts.map(({ id, points }, place) => {
    const limits = { type: "number", min: "0", max: points, step: "any", required: true };
    const box = input({ ...limits, name: id, defaultValue: student.points[place] });
    return make("label", "", `${id} (${points})`, box);
  });
  at("student-points").replaceChildren(...boxes);
  field(form, "note").value = "";
  dialog.showModal();
  showDocument("feedback", { student: id });
}

function showDocument(name: string, fields = {}): void {
  const frame = at<HTMLIFrameElement>(name);
  if (!desk.view) return void (frame.srcdoc = "");
  // Without a base of its own, a link within the document would lead to this page.
  task(async () => frame.srcdoc = `${await ask<string>(name, fields)}<base href="about:srcdoc">`);
}

onSubmit(form, () => {
  const note = field(form, "note").value.trim() || undefined;
  const boxes = findAll<HTMLInputElement>(at("student-points"), "input");
  const entries = boxes.filter((box) => box.value !== box.defaultValue)
    .map((box) => ({ student: opened, part: box.name, points: box.value, note }));
  if (note && !entries.length) {
    field(form, "note").setCustomValidity(word("note-needs-change"));
    form.reportValidity();
    return field(form, "note").setCustomValidity("");
  }
  if (entries.length) step("override", { entries });
  dialog.close();
});
at("close").addEventListener("click", () => dialog.close());
dialog.addEventListener("keydown", (event) => {
  event.stopPropagation(); // The review list lies behind, and must not take keys.
});
dialog.addEventListener("close", () => {
  for (const name of ["student-name", "student-points"]) at(name).replaceChildren();
  at<HTMLIFrameElement>("feedback").srcdoc = "";
});

panel("report", () => showDocument("report"));
