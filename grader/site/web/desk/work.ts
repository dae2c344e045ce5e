// The files, settings and decisions on the desk, and the marks that Python makes of them.

import { askDesk, DeskError, type Progress, setFiles } from "../python/batch.ts";
import { button, setData } from "../page.ts";
import { at, inDeskWords, root, tell, word } from "./dom.ts";
import { EMPTY, eraseKept, type Files, keep, Outdated, readKept, type Work } from "./kept.ts";
import type { Fields, View } from "./shapes.ts";

export const desk = {
  work: EMPTY,
  /** What Python takes each file or folder for, before the instructor's corrections. */
  guessed: {} as Record<string, string>,
  view: undefined as View | undefined,
  /** Why these files give no marks. */
  refusal: undefined as DeskError | undefined,
  /** How many times the files have been read, so that a panel knows when to ask again. */
  readings: 0,
  /** False once the browser has refused to store the work. */
  isKept: true,
};

const listeners: (() => void)[] = [];
let queue = Promise.resolve();
let waiting = 0;
let reading = 0;
let sentFiles: Files | undefined;

export function onChange(listener: () => void): void {
  listeners.push(listener);
}

function changed(): void {
  const hadFocus = root.contains(document.activeElement);
  const rest = desk.view ? "graded" : desk.work.files.size ? "waiting" : "empty";
  setData(root, "state", reading ? "working" : rest);
  for (const listener of listeners) listener();
  // The keys go on working after the button that had the focus has gone.
  const hasFocus = root.contains(document.activeElement) &&
    (document.activeElement as HTMLElement).offsetParent;
  if (hadFocus && !hasFocus) root.focus({ preventScroll: true });
}

/** Skips `draw` unless the files have been read again, so that what is typed in a form stays. */
export function oncePerReading(draw: () => void): () => void {
  let drawn = -1;
  return () => {
    if (drawn === desk.readings) return;
    drawn = desk.readings;
    draw();
  };
}

export function kinds(): Record<string, string> {
  const corrected = desk.work.settings.kinds ?? {};
  const pairs = Object.entries(desk.guessed);
  return Object.fromEntries(pairs.map(([name, kind]) => [name, corrected[name] ?? kind]));
}

export function named(...wanted: string[]): string[] {
  return Object.entries(kinds()).filter(([, kind]) => wanted.includes(kind)).map(([name]) => name);
}

export function ask<Result>(op: string, fields: Fields = {}): Promise<Result> {
  return askDesk<Result>(op, fields, showProgress);
}

/** A request that is about the files, and needs no marks. */
export async function askOfFiles<Result>(op: string, fields: Fields = {}): Promise<Result> {
  await send(desk.work.files);
  return ask<Result>(op, { kinds: desk.work.settings.kinds, ...fields });
}

function showProgress({ stage, done, steps }: Progress): void {
  at("stage").textContent = word(`stage-${stage}`);
  at<HTMLProgressElement>("progress").value = done / Math.max(steps, 1);
}

/** Runs after every earlier task, so no key press is lost, and says what went wrong. */
export function task(job: () => unknown): Promise<void> {
  waiting += 1;
  root.ariaBusy = "true";
  return queue = queue.then(async () => {
    at("stage").textContent = word("stage-working");
    at("progress").removeAttribute("value");
    try {
      await job();
    } catch (error) {
      await recover(error).catch(console.warn);
    }
    if (!--waiting) root.ariaBusy = "false";
  });
}

async function recover(error: unknown): Promise<void> {
  if (error instanceof Outdated) {
    tell(word("other-tab"));
    return await restore();
  }
  tell(error instanceof DeskError ? inDeskWords(error.message) : word("failed"));
  if (!(error instanceof DeskError)) console.warn(error);
  else if (error.code === "crashed") {
    // The panels are not drawn again, since one of them may ask what has just failed.
    sentFiles = undefined;
    if (!desk.view) return;
    const { readings } = desk;
    await open(desk.work);
    if (desk.view) desk.readings = readings;
    else changed();
  }
}

/** A task that changes what is read. The marks count as stale from now until it ends. */
export function readingTask(job: () => Promise<void>): Promise<void> {
  reading += 1;
  setData(root, "state", "working");
  return task(async () => {
    try {
      await job();
    } finally {
      reading -= 1;
      changed();
    }
  });
}

export async function send(files: Files): Promise<void> {
  if (files === sentFiles) return;
  sentFiles = undefined;
  const blobs = [...files].map(([name, content]) => [name, new Blob([content])]);
  desk.guessed = await setFiles(Object.fromEntries(blobs));
  sentFiles = files;
}

/** Reads and marks that work. It is not stored yet, so the caller may still go back. */
export async function open(work: Work): Promise<void> {
  Object.assign(desk, { work, view: undefined, refusal: undefined, readings: desk.readings + 1 });
  if (!work.files.size && !sentFiles?.size) return void (desk.guessed = {});
  try {
    await send(work.files);
    await ask("open", { settings: work.settings, saved: work.saved });
    await mark();
  } catch (error) {
    if (!(error instanceof DeskError)) throw error;
    if (error.code === "crashed") sentFiles = undefined;
    desk.refusal = error;
  }
}

async function mark(): Promise<void> {
  desk.view = await ask<View>("view");
  desk.work = { ...desk.work, saved: desk.view.saved };
}

export async function store(): Promise<void> {
  try {
    await keep(desk.work);
    desk.isKept = true;
  } catch (error) {
    if (error instanceof Outdated) throw error;
    desk.isKept = false;
  }
}

/** Changes the files or settings, and marks again. */
export function revise(change: (work: Work) => Partial<Work>): Promise<void> {
  return readingTask(async () => {
    tell("");
    await open({ ...desk.work, ...change(desk.work) });
    await store();
  });
}

/** One decision, or the undoing of one. It is stored before it is shown. */
export function step(op: "decide" | "override" | "undo", fields: Fields = {}): Promise<void> {
  return task(async () => {
    tell("");
    await ask(op, fields);
    await mark();
    await store();
    changed();
  });
}

/** Takes up what the browser has kept. */
export async function restore(): Promise<void> {
  try {
    const work = await readKept();
    if (work.files.size) at("clear").hidden = false; // Python may be a while, or never come.
    await open(work);
  } catch (error) {
    if (error instanceof Outdated) tell(word("newer-release"), button(word("clear"), clear));
    else desk.isKept = false;
  }
  changed();
}

export function clear(): void {
  if (!desk.work.isSample && !confirm(word("clear-sure"))) return;
  eraseKept().catch(console.warn); // At once, and again after any step that is under way.
  readingTask(async () => {
    await open(EMPTY);
    await eraseKept().catch((error) => {
      if (desk.isKept) throw error;
    });
    tell(word("cleared"));
  });
}
