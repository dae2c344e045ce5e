/** The solver's form. Python solves the problem and writes the HTML of the result. */

import { find, findAll, latestOnly, onEnter, onSubmit, setText } from "../page.ts";
import { ask } from "../python/python.ts";
import { fromAddress, keepInHistory, toAddress, type Typed } from "./address.ts";

/** Mirrors grader.events.page.result. `outcome` and `details` are HTML. */
interface Solved {
  status: string;
  outcome: string;
  details: string;
  line: number | null;
  text: string;
  latex: string;
}

type Box = HTMLInputElement | HTMLTextAreaElement;

/** A quick answer needs no notice before it. */
const PATIENCE_MILLISECONDS = 200;
/** The examples after these may need sympy, which is fetched only when it is needed. */
const REHEARSED = 5;

class Solver extends HTMLElement {
  #form = find<HTMLFormElement>(this, "form");
  #facts = find<HTMLTextAreaElement>(this, "textarea");
  #question = find<HTMLInputElement>(this, "input");
  #result = find(this, ".g-solved");
  #box: Box = this.#facts;
  #texts: Pick<Solved, "text" | "latex"> = JSON.parse(this.dataset.result!);
  #solve = latestOnly(() => this.#run());

  connectedCallback(): void {
    onSubmit(this.#form, this.#solve);
    onEnter(this.#form, this.#solve);
    this.#facts.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.#solve();
    });
    for (const box of [this.#facts, this.#question]) {
      box.addEventListener("focus", () => this.#box = box);
      box.addEventListener("input", () => this.#edited());
    }
    // Keeping the focus in the box keeps a phone's keyboard up.
    find(this, ".g-keys").addEventListener("mousedown", (event) => event.preventDefault());
    this.addEventListener("click", ({ target }) => {
      const button = target instanceof Element && target.closest("button");
      if (button) this.#pressed(button.dataset);
    });
    addEventListener("hashchange", () => this.#open(fromAddress()));
    this.#fit();
    this.#open(fromAddress());
    this.#rehearse().catch(() => {}); // A fault shows when the student asks.
  }

  /** Solves some examples unseen, so that the student's own problem waits for nothing. */
  async #rehearse(): Promise<void> {
    for (const { dataset } of findAll(this, "[data-facts]").slice(0, REHEARSED)) {
      await ask("solve", { facts: dataset.facts, question: dataset.ask });
    }
  }

  get #typed(): Typed {
    return { facts: this.#facts.value, question: this.#question.value };
  }

  #pressed({ sign, ask: question, facts, add, clear, copy }: DOMStringMap): void {
    if (facts !== undefined || clear !== undefined) keepInHistory();
    if (sign) this.#type(sign);
    else if (question) this.#open({ facts: facts ?? this.#facts.value, question });
    else if (copy) this.#copy(copy);
    else if (add) this.#rewrite(`${this.#facts.value.trimEnd()}\n${add}`.trimStart());
    else if (clear !== undefined) {
      this.#question.value = "";
      this.#result.hidden = true;
      this.#rewrite("");
    }
  }

  #open(typed: Typed | undefined): void {
    if (!typed) return;
    this.#facts.value = typed.facts;
    this.#question.value = typed.question;
    this.#edited();
    this.#solve();
  }

  #rewrite(facts: string): void {
    this.#facts.value = facts;
    this.#facts.focus();
    this.#edited();
  }

  /** A pair of brackets leaves the cursor inside, and `)` or `=` steps out of them again. */
  #type(sign: string): void {
    const box = this.#box;
    box.focus();
    const [start, end] = [box.selectionStart!, box.selectionEnd!];
    const isLeaving = start === end && box.value[end] === ")" && ")=".includes(sign);
    const text = sign === "=" ? " = " : sign;
    if (isLeaving) box.setRangeText(sign === ")" ? ")" : `)${text}`, start, end + 1, "end");
    else box.setRangeText(text, start, end, "end");
    const cursor = box.selectionEnd! - Number(sign.endsWith("()"));
    box.setSelectionRange(cursor, cursor);
    this.#edited();
  }

  /** A result that belongs to other facts must not look like the answer to these. */
  #edited(): void {
    toAddress(this.#typed);
    delete this.dataset.status;
    this.#result.classList.add("g-stale");
    this.#facts.ariaInvalid = this.#question.ariaInvalid = null;
    this.#fit();
  }

  #fit(): void {
    this.#facts.style.height = "auto";
    this.#facts.style.height = `${this.#facts.scrollHeight + 2}px`;
  }

  async #run(): Promise<void> {
    const typed = this.#typed;
    const waiting = find(this, "[data-waiting]");
    delete this.dataset.status;
    toAddress(typed);
    const notice = setTimeout(() => setText(waiting, this.dataset.solving!), PATIENCE_MILLISECONDS);
    try {
      const solved = await ask<Solved>("solve", typed);
      setText(waiting, "");
      const { facts, question } = this.#typed;
      if (facts === typed.facts && question === typed.question) this.#show(solved);
    } catch (error) {
      setText(waiting, (error as Error).message);
    } finally {
      clearTimeout(notice);
    }
  }

  #show(solved: Solved): void {
    this.#texts = { text: solved.text, latex: solved.latex };
    const outcome = find(this, ".g-outcome");
    outcome.innerHTML = solved.outcome;
    find(this, "[data-details]").innerHTML = solved.details;
    setText(find(this, "[data-copy-outcome]"), "");
    this.#result.hidden = false;
    this.#result.classList.remove("g-stale");
    this.dataset.status = this.#result.dataset.outcomeIs = solved.status;
    if (solved.line !== null) this.#pointAt(solved.line);
    else if (matchMedia("(pointer: coarse)").matches) this.#box.blur(); // The keyboard would hide it.
    outcome.scrollIntoView({ block: "nearest" });
  }

  /** Puts the cursor at the end of the line that cannot be read. Line 0 is the question. */
  #pointAt(line: number): void {
    const box = line ? this.#facts : this.#question;
    const end = box.value.split("\n").slice(0, line || 1).join("\n").length;
    box.ariaInvalid = "true";
    box.focus({ preventScroll: true });
    box.setSelectionRange(end, end);
  }

  async #copy(kind: string): Promise<void> {
    toAddress(this.#typed);
    const texts: Record<string, string> = { link: location.href, ...this.#texts };
    let outcome = this.dataset.copied!;
    try {
      await navigator.clipboard.writeText(texts[kind]);
    } catch {
      outcome = this.dataset.notCopied!;
    }
    setText(find(this, "[data-copy-outcome]"), outcome);
  }
}

customElements.define("grader-solver", Solver);
