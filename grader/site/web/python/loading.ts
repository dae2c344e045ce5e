// What a worker is loading, and the bar that shows it. The bar floats, so nothing else shifts.

import { button, make } from "../page.ts";
import { files, say } from "../runtime.ts";
import type { Order, Progress } from "./worker.ts";

/** A load that shows no sign of life for this long has failed. */
const STALLED_MILLISECONDS = 45_000;

const label = Object.assign(make("span", ""), { role: "status" });
const progress = make("progress", "");
const retry = button(say("cells.retry"), tryAgain, "g-button g-primary");
retry.dataset.retry = "";
const bar = make("div", "", label, progress, retry);

/** The loads that someone is waiting for. */
const awaited = new Set<Load>();
const waitingToRetry: (() => void)[] = [];

/** Workers share it. While it lasts, Chromium also reuses its optimised code for the next page. */
let compiled: WebAssembly.Module | undefined;
// WebKit would keep it with each page that it holds for the Back button.
addEventListener("pagehide", () => compiled = undefined);

function tryAgain(): void {
  for (const resume of waitingToRetry.splice(0)) resume();
}
addEventListener("online", tryAgain);

/** Has the worker start Python or add archives, and gives the port that hears of its progress. */
export function order(worker: Worker, load: Order["load"]): MessagePort {
  const { port1, port2 } = new MessageChannel();
  if (!Array.isArray(load)) load = { ...load, compiled };
  worker.postMessage({ files, load } satisfies Order, [port2]);
  return port1;
}

/** One order to a worker, carried out of sight unless someone is `waiting` for it. */
export class Load {
  state: "loading" | "ready" | "failed" | "unsupported" | "abandoned" = "loading";
  share = 0;
  readonly ended: Promise<void>;
  #ended!: () => void;
  #stalled?: ReturnType<typeof setTimeout>;

  constructor(port: MessagePort) {
    this.ended = new Promise((resolve) => this.#ended = resolve);
    port.onmessage = ({ data }) => this.#hear(data);
    this.#hear({ kind: "share", share: 0 });
  }

  end(state: Load["state"]): void {
    if (this.state !== "loading") return;
    this.state = state;
    clearTimeout(this.#stalled);
    this.#ended();
  }

  /** Shows the load until it ends and, if it failed, until the reader asks to try again. */
  async waiting(): Promise<void> {
    awaited.add(this);
    show();
    await this.ended;
    if (this.state === "failed" || this.state === "unsupported") {
      show();
      await new Promise<void>((resolve) => waitingToRetry.push(resolve));
    }
    awaited.delete(this);
    show();
  }

  #hear(progress: Progress): void {
    if (progress.kind === "ready") compiled ??= progress.compiled;
    if (progress.kind !== "share") return this.end(progress.kind);
    clearTimeout(this.#stalled);
    this.#stalled = setTimeout(() => this.end("failed"), STALLED_MILLISECONDS);
    this.share = progress.share;
    if (awaited.has(this)) show();
  }
}

function show(): void {
  const states = [...awaited].map((load) => load.state);
  // The script in the page's head has found the browser too old, or else Pyodide has.
  const isOld = states.includes("unsupported") || "oldBrowser" in document.documentElement.dataset;
  const failed = states.includes("failed") || states.includes("unsupported");
  bar.dataset.python = failed ? "failed" : states.includes("loading") ? "loading" : "ready";
  const text = say(failed ? isOld ? "cells.old-browser" : "cells.load-failed" : "cells.loading");
  if (label.textContent !== text) label.textContent = progress.ariaLabel = text;
  progress.value = Math.min(1, ...[...awaited].map((load) => load.share));
  if (!bar.isConnected) document.body.append(bar);
}
