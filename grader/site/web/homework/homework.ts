/** The homework page: a student's own numbers, how each answer is read, and a file to hand in. */

import { find, findAll, latestOnly, onClick, onEnter, onSubmit, setText } from "../page.ts";
import { ask, start } from "../python/python.ts";
import { say } from "../runtime.ts";
import { same } from "../storage/saved.ts";
import { offerFile, offerText, onBroughtIn } from "../transfer.ts";
import {
  type Draft,
  DraftPlace,
  isSamePerson,
  isSameVisit,
  type Person,
  setVisitor,
  visitorOf,
} from "./drafts.ts";
import { cellText, fileName, fileText, type HandIn, readHandIn } from "./handin.ts";
import { Paper } from "./paper.ts";

start();

const main = find(document, "main");
const stamp = main.dataset.stamp!;
const counts: Record<string, number> = JSON.parse(main.dataset.counts!);
const who = find<HTMLFormElement>(main, "#who");
const [studentBox, nameBox] = findAll<HTMLInputElement>(who, "input");
const copyBox = find<HTMLTextAreaElement>(main, "[data-copied]");
const unkept = find(main, "[data-unsaved]");

/** The work of the student who is here. */
let open: { draft: Draft; place: DraftPlace; paper: Paper; isKept: boolean } | undefined;

function tell(selector: string, code: string, details = {}): void {
  setText(find(main, selector), code && say(`homework.${code}`, details));
}

const typedPerson = (): Person => ({
  student: studentBox.value.trim(),
  name: nameBox.value.trim(),
});

/** Which of each exercise's variants is this student's. */
async function dealTo(student: string): Promise<HandIn["variants"]> {
  const numbersDiffer = Object.values(counts).some((count) => count > 1);
  if (numbersDiffer) return await ask("deal", { stamp, student, counts });
  return Object.fromEntries(Object.keys(counts).map((exercise) => [exercise, 0]));
}

async function begin(person: Person): Promise<void> {
  tell("#who [role=status]", "preparing");
  const variants = await dealTo(person.student).catch((fault: Error) => fault);
  if (variants instanceof Error) return setText(find(who, "[role=status]"), variants.message);
  tell("#who [role=status]", "");

  const place = new DraftPlace(stamp, person);
  const kept = { answers: {}, ...place.draft };
  const draft: Draft = { ...kept, format: 1, assignment: stamp, ...person, saved: "", variants };
  const paper = new Paper(main, variants, edited);
  paper.answers = draft.answers;
  open = { draft, place, paper, isKept: false };
  setVisitor(stamp, { ...person, hasBegun: true });
  setText(find(main, "#identity strong"), `${person.student} ${person.name}`);
  tell("[data-other-name]", place.isUnderOtherName ? "other-name" : "");
  showWork(true);
  record();
  find(main, "#identity strong").focus();
}

/** Leaves nothing of the student in the page. */
function close(): void {
  open?.paper.remove();
  open = undefined;
  who.reset();
  copyBox.value = "";
  copyBox.hidden = unkept.hidden = true;
  for (const line of findAll(main, "#identity strong, .g-notice")) setText(line, "");
  showWork(false);
}

function leave(): void {
  close();
  setVisitor(stamp, null);
  studentBox.focus();
}

function showWork(shown: boolean): void {
  who.hidden = shown;
  find(main, "#work").hidden = !shown;
}

function edited(): void {
  const part = document.activeElement?.closest("[data-label]");
  if (part && unkept.parentElement !== part) part.append(unkept);
  record();
  tell("[data-loaded]", "");
}

/** Takes the answers from the boxes, so that what is handed in is always what is shown. */
function record(): void {
  const { draft, place, paper } = open!;
  // A part that the instructor has since withdrawn may come back.
  const withdrawn = Object.entries(draft.answers).filter(([id]) => !paper.ids.includes(id));
  draft.answers = { ...Object.fromEntries(withdrawn), ...paper.answers };
  open!.isKept = place.keep(draft);
  showState();
}

function showState(): void {
  const { draft, paper, isKept } = open!;
  tell("[data-draft]", isKept ? "draft-kept" : "draft-not-kept");
  unkept.hidden = isKept || !unkept.closest("[data-label]");
  const answered = Object.keys(paper.answers).length;
  tell("[data-tally]", "answered", { n: answered, total: paper.ids.length });
  const isStale = draft.taken && !same(draft.taken, draft.answers);
  const outcome = find(main, "[data-outcome]");
  if (isStale) copyBox.hidden = true;
  if (isStale || outcome.textContent === say("homework.download-again")) {
    tell("[data-outcome]", isStale ? "download-again" : "");
  }
  listUnread();
}

const listUnread = latestOnly(async () => {
  const paper = open?.paper;
  const unread = await paper?.unread().catch(console.warn) ?? [];
  if (paper !== open?.paper) return;
  tell("[data-unread]", unread.length ? "unread" : "", { parts: unread.join(", ") });
});

/** The work, noted as having left the page. */
function take(): Draft {
  open!.draft.taken = open!.draft.answers;
  record();
  return open!.draft;
}

function isAtRisk(): boolean {
  return !!open && !open.isKept && !same(open.draft.answers, open.draft.taken ?? {});
}

/** Adds a hand-in's answers to the draft. It asks before it replaces any. */
async function load(handIn: HandIn): Promise<void> {
  if (handIn.assignment !== stamp) return tell("[data-loaded]", "load-other-assignment");
  if (!open) await begin({ student: handIn.student, name: handIn.name });
  if (!open) return;
  const { draft, paper } = open;
  if (!isSamePerson(draft, handIn)) return tell("[data-loaded]", "load-other-student");
  const own = paper.answers;
  const loaded = paper.ids.filter((id) => id in handIn.answers);
  const clashes = loaded.filter((id) => id in own && !same(own[id], handIn.answers[id]));
  const parts = paper.labels(clashes).join(", ");
  if (parts && !confirm(say("homework.load-confirm", { parts }))) {
    return tell("[data-loaded]", "load-cancelled");
  }
  paper.answers = { ...own, ...handIn.answers };
  record();
  tell("[data-loaded]", "loaded", { n: loaded.length });
}

const beginAsTyped = latestOnly(async () => {
  if (!open) await begin(typedPerson());
});

onSubmit(who, beginAsTyped);
who.addEventListener("input", () => setVisitor(stamp, { ...typedPerson(), hasBegun: false }));
onEnter(who, () => who.requestSubmit());

onClick(main, "[data-change]", () => {
  if (!isAtRisk() || confirm(say("homework.leave-confirm"))) leave();
});

onClick(main, "[data-erase]", () => {
  if (!confirm(say("homework.erase-confirm"))) return;
  const isErased = open!.place.erase() || !open!.place.draft;
  leave();
  tell("#who [role=status]", isErased ? "erased" : "not-erased");
});

onClick(main, "[data-download]", () => {
  const draft = take();
  offerFile(fileName(draft), fileText(draft));
  tell("[data-outcome]", "download-asked", { file: fileName(draft) });
});

onClick(main, "[data-copy]", async () => {
  const isCopied = await offerText(copyBox, cellText(take()));
  tell("[data-outcome]", isCopied ? "copied" : "copy-by-hand");
});

onBroughtIn(main, (text) => {
  const handIn = readHandIn(text);
  if (handIn) load(handIn);
  else tell("[data-loaded]", "load-damaged");
  return Boolean(handIn);
});

/** Another tab's typing shows here too, or the next key pressed here would undo it. */
function follow(): void {
  const kept = open?.isKept && open.place.draft;
  if (!open || !kept) return;
  Object.assign(open.draft, { answers: kept.answers, taken: kept.taken });
  open.paper.answers = kept.answers;
  showState();
}

addEventListener(
  "storage",
  (event) => open?.place.isErasedBy(event as StorageEvent) ? leave() : follow(),
);
// Back can wake this page after its student has left, or has typed in the other language.
addEventListener("pageshow", (event) => {
  if (!(event as PageTransitionEvent).persisted || !open?.isKept) return;
  const visitor = visitorOf(stamp);
  if (visitor?.hasBegun && isSamePerson(visitor, open.draft)) follow();
  else close();
});
addEventListener("beforeunload", (event) => {
  if (isAtRisk()) event.preventDefault();
});

if (!isSameVisit()) setVisitor(stamp, null);
const visitor = visitorOf(stamp);
if (visitor) [studentBox.value, nameBox.value] = [visitor.student, visitor.name];
if (visitor?.hasBegun || "sent" in who.dataset) beginAsTyped();
