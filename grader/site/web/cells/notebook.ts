// Runs code in the interpreter that a page's cells share, and writes what it shows into an element.

import { Interpreter, type Interrupted, type Limits } from "../python/interpreter.ts";
import { findAll, make } from "../page.ts";
import { say } from "../runtime.ts";
import type { Notice } from "../python/worker.ts";

export type State = "done" | "error" | "stopped";

/** grader.code.cells.Ending */
interface Ending {
  traceback?: string;
  message?: string;
  undefined?: string;
  finished?: boolean;
  restart?: boolean;
}

const SECONDS = 30;

export const interpreter = new Interpreter("student");

export function note(output: HTMLElement, text: string): HTMLElement {
  return output.appendChild(make("p", "g-note", text));
}

function write(output: HTMLElement, notice: Notice): void {
  if (notice.kind === "html" || notice.kind === "text") {
    // One box holds all of it, so that a long output scrolls, and a note below stays in sight.
    const box = output.querySelector("div") ?? output.appendChild(make("div", "g-written"));
    const last = box.lastElementChild;
    if (notice.kind === "html") box.appendChild(make("div", "g-shown")).innerHTML = notice.content;
    else (last?.matches("pre") ? last : box.appendChild(make("pre", ""))).append(notice.content);
  }
  // The style sheet shows this while the code runs.
  if (notice.kind === "downloading") {
    output.dataset.activity = say("cells.downloading", { name: notice.content });
  }
  if (notice.kind === "downloaded") output.dataset.activity = say("cells.running");
}

/** `number` is the cell's place on the page, which tracebacks name. */
export function runCode(source: string, number: number, output: HTMLElement, signal?: AbortSignal) {
  const problems = findAll(document, "[data-cell][data-problems]")
    .flatMap((cell) => JSON.parse(cell.dataset.problems!));
  return run({ op: "cell", source, number, problems }, output, { signal });
}

/** Runs the answer to a code part as grading will: in a new Python, with `Fraction` defined. */
export function runAfresh(source: string, output: HTMLElement, signal?: AbortSignal) {
  return run({ op: "answer", source }, output, { signal, once: true });
}

async function run(
  request: object,
  output: HTMLElement,
  limits: Limits,
): Promise<{ state: State; undefined?: string }> {
  output.replaceChildren();
  output.dataset.activity = say("cells.running");
  output.ariaBusy = "true";
  try {
    const onNotice = (notice: Notice) => write(output, notice);
    const reply = await interpreter.ask(request, { ...limits, seconds: SECONDS, onNotice });
    const { traceback, message, ...ending } = (reply as { result: Ending }).result;
    if (ending.restart) interpreter.discard();
    if (traceback) output.append(make("pre", "g-traceback", traceback));
    if (message) note(output, message);
    if (!output.hasChildNodes()) note(output, say("cells.finished"));
    const failed = (traceback || message) && !ending.finished;
    return { state: failed ? "error" : "done", undefined: ending.undefined };
  } catch (error) {
    const { why = "crashed" } = error as Interrupted;
    note(output, say(`cells.${why}`, { seconds: SECONDS }));
    return { state: why === "crashed" ? "error" : "stopped" };
  } finally {
    delete output.dataset.activity;
    output.ariaBusy = null;
    // What has to scroll must be within the keyboard's reach.
    for (const block of findAll(output, "pre, .g-written, .g-shown")) {
      const scrolls = block.scrollWidth > block.clientWidth ||
        block.scrollHeight > block.clientHeight;
      if (scrolls) block.tabIndex = 0;
    }
  }
}
