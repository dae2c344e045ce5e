// The list of files with what each is taken for, why they give no marks, and clearing them.

import { button, make } from "../page.ts";
import { entryOf, uncorrected, without } from "./adding.ts";
import { offerFile } from "../transfer.ts";
import { at, inDeskWords, offer, word } from "./dom.ts";
import { clear, desk, kinds, named, oncePerReading, onChange, revise } from "./work.ts";

const KINDS = [
  ...["export", "handins", "assignment", "issued", "exercise", "picture", "roster", "gradebook"],
  ...["overrides", "unknown"],
];
const list = at<HTMLDetailsElement>("files");

function row(name: string, kind: string): HTMLElement {
  const choices = KINDS.map((each) => [each, word(`kind-${each}`)]);
  const select = offer(make("select", "g-box"), choices, kind);
  select.ariaLabel = word("kind-of", { file: name });
  select.addEventListener("change", () =>
    revise((work) => {
      const { settings } = uncorrected(work, name);
      return { settings: { ...settings, kinds: { ...settings.kinds, [name]: select.value } } };
    }));
  const remove = button("×", () => revise((work) => without(work, name)), "g-button g-quiet");
  remove.ariaLabel = remove.title = word("remove", { name });
  const content = desk.work.files.get(name);
  const label = content
    ? button(name, () => offerFile(name, content))
    : make("span", "", `${name}/`);
  Object.assign(label, { className: "g-link", title: content ? word("save-copy") : "" });
  return make("li", "", label, select, remove);
}

function summary(): string {
  const counts = KINDS.map((kind) => [word(`kind-${kind}`), named(kind).length] as const);
  const present = counts.filter(([, count]) => count);
  return present.map(([kind, count]) => count > 1 ? `${kind} × ${count}` : kind).join(" · ");
}

function showRefusal(): void {
  const { refusal, work } = desk;
  const box = at("refusal");
  box.replaceChildren(work.files.size && refusal ? inDeskWords(refusal.message) : "");
  if (work.files.size && refusal?.code === "decisions.no-answers") box.append(word("or-set-work"));
  box.dataset.refusal = refusal?.code ?? "";
  box.hidden = !box.textContent;
  if (/^decisions\.(of-other-work|unreadable)$/.test(refusal?.code ?? "")) {
    const forget = () => confirm(word("forget-sure")) && revise(() => ({ saved: "" }));
    box.append(button(word("forget"), forget));
  } else if (/^(crashed|no-sandbox)$/.test(refusal?.code ?? "")) {
    box.append(button(word("retry"), () => revise(() => ({}))));
  }
}

function draw(): void {
  const entries = new Set([...desk.work.files.keys()].map(entryOf));
  const [known, unused] = [kinds(), named("unknown").join(", ")];
  at("list").replaceChildren(...[...entries].map((name) => row(name, known[name] ?? "unknown")));
  at("kinds").textContent = summary();
  at("unused").textContent = unused && word("unused", { files: unused });
  list.hidden = !entries.size;
  at("sample").hidden = entries.size > 0;
  at("clear").hidden = !entries.size;
  list.open = !desk.view || unused !== "";
  showRefusal();
}

onChange(oncePerReading(draw));
onChange(() => at("unkept").hidden = desk.isKept);
at("clear").addEventListener("click", clear);
