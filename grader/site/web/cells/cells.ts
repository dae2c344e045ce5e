// A runnable cell: its editor, its three buttons, and its place among the page's other cells.

import "./download.ts";
import { createEditor, type Editor } from "./editor.ts";
import { interpreter, note, runCode, type State } from "./notebook.ts";
import { find, onClick, reveal } from "../page.ts";
import { say } from "../runtime.ts";
import { KeptCode } from "../storage/code.ts";

class Cell extends HTMLElement {
  #editor!: Editor;
  #kept!: KeptCode;
  #output!: HTMLElement;
  #running?: { stop: AbortController; ended: Promise<unknown> };
  /** The interpreter's count of restarts when this cell last ran to its end. */
  #ranAt?: number;
  /** The same count when it last ran code other than its original. */
  #ranEditedAt?: number;

  connectedCallback(): void {
    if (this.#editor) return;
    const onRun = () => this.#run().then(() => reveal(this.#output, this));
    const onChange = () => this.#kept.edited();
    this.#output = find(this, "[data-output]");
    this.#editor = createEditor(find(this, "[data-editor]"), { onRun, onChange });
    this.#kept = new KeptCode(this.#editor, String(allCells().indexOf(this) + 1));
    this.append(this.#kept);
    onClick(this, "[data-run]", onRun);
    onClick(this, "[data-stop]", () => this.#running?.stop.abort());
    onClick(this, "[data-reset]", () => this.#reset());
    onClick(this, "[data-restart]", () => this.#restart());
    this.addEventListener("focusin", () => interpreter.warm());
  }

  /** With instant navigation, the next page must not inherit this one's variables. */
  disconnectedCallback(): void {
    this.#running?.stop.abort();
    if (interpreter.isReady) interpreter.discard();
  }

  #run(): Promise<unknown> {
    if (!this.#running) {
      const isEdited = this.#editor.code !== this.#editor.original;
      const stop = new AbortController();
      this.#showState("running");
      const ended = this.#runInOrder(stop.signal).then((state) => {
        this.#showState(state);
        this.#ranAt = state === "done" ? interpreter.restarts : undefined;
        if (isEdited) this.#ranEditedAt = interpreter.restarts;
        this.#running = undefined;
      });
      this.#running = { stop, ended };
    }
    return this.#running.ended;
  }

  #showState(state: State | "running"): void {
    this.dataset.state = state;
    find(this, "[data-stop]").ariaDisabled = String(state !== "running");
  }

  /** If the cell misses a name that a cell above mentions, runs those cells and then it again. */
  async #runInOrder(signal: AbortSignal): Promise<State> {
    const cells = allCells();
    const place = cells.indexOf(this);
    const { code } = this.#editor;
    const { state, undefined: name } = await runCode(code, place + 1, this.#output, signal);
    const waiting = cells.slice(0, place).filter((cell) => cell.#ranAt !== interpreter.restarts);
    const sources = waiting.filter((cell) => name && cell.#mayDefine(name));
    if (!name || !sources.length) return state;

    this.#output.replaceChildren();
    // A cell that had to be stopped would only hang again.
    for (const cell of waiting.filter((cell) => cell.dataset.state !== "stopped")) {
      const stopAbove = () => cell.#running?.stop.abort();
      signal.addEventListener("abort", stopAbove);
      if (!signal.aborted) await cell.#run();
      signal.removeEventListener("abort", stopAbove);
    }
    const again = await runCode(code, place + 1, this.#output, signal);
    if (again.undefined !== name) {
      if (!signal.aborted) {
        this.#output.prepend(note(this.#output, say("cells.ran-above", { name })));
      }
    } else if (sources.some((cell) => cell.dataset.state !== "done")) {
      note(this.#output, say("cells.failed-above", { name }));
    }
    return again.state;
  }

  #mayDefine(name: string): boolean {
    const { code } = this.#editor;
    return code.includes("import *") || code.split(/[^\p{ID_Continue}]+/u).includes(name);
  }

  async #reset(): Promise<void> {
    this.#running?.stop.abort();
    await this.#running?.ended;
    this.#kept.reset();
    // Only a new Python is sure to hold nothing of what the edited code did.
    if (this.#ranEditedAt === interpreter.restarts) restartPython();
    this.#output.replaceChildren();
    this.#ranAt = undefined;
    delete this.dataset.state;
  }

  async #restart(): Promise<void> {
    for (const cell of allCells()) cell.#running?.stop.abort();
    await this.#running?.ended;
    restartPython();
    this.#output.replaceChildren();
    note(this.#output, say("cells.restarted"));
    delete this.dataset.state;
  }
}

function allCells(): Cell[] {
  return [...document.querySelectorAll<Cell>("grader-cell")];
}

function restartPython(): void {
  interpreter.discard();
  interpreter.warm();
}

customElements.define("grader-cell", Cell);
