// Runs students' code at the grading desk, where it can reach nothing.
//
// A sandboxed frame has no origin, and so none of the site's storage, and its policy allows no
// request to leave it. Each student gets a worker in such a frame, made from a `data:` address,
// which inherits the policy and has yet another origin of its own.

import { codeBytes, codeSeconds, type FileName, files } from "../runtime.ts";
import { calls, failed, importsOf } from "./calls.ts";
import { bytesOf, downloader, fetched } from "./download.ts";
import type { Kit } from "./isolated.ts";

/** The source, function and inputs of each of one student's parts. */
export type Job = [string, string, string[]][];

const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; " +
  "worker-src data:; connect-src data:";
const MOST_AT_ONCE = 4;
const START_SECONDS = 120;
const LONGEST_REPLY = 20_000_000;

/** The frame's whole script, so it may use nothing else of this module. */
function inFrame(): void {
  let worker: Worker | undefined;
  let kit: Kit, compiling: Promise<WebAssembly.Module>;
  onmessage = async ({ data, source, ports: [port] }: MessageEvent<Kit | null>) => {
    if (source !== parent) return;
    try {
      if (data) {
        const { interpreter, ...bytes } = data.bytes;
        [kit, compiling] = [{ ...data, bytes }, WebAssembly.compile(interpreter)];
      }
      worker?.terminate();
      worker = new Worker(kit.scripts.worker, { type: "module" });
      worker.postMessage({ kit, interpreter: await compiling }, [port]);
    } catch (error) {
      port.postMessage(new Error(String(error)));
    }
  };
}

class Frame {
  #element = document.createElement("iframe");
  #loaded = new Promise((resolve) => this.#element.onload = resolve);
  #port?: MessagePort;

  constructor() {
    const policy = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`;
    this.#element.setAttribute("sandbox", "allow-scripts");
    this.#element.srcdoc = `<!doctype html>${policy}<script>(${inFrame})()</script>`;
    this.#element.hidden = true;
    document.body.append(this.#element);
  }

  /** Replaces the worker by a new one, and gives its first word. No student's code has run yet. */
  async start(kit: Kit): Promise<unknown> {
    await this.#loaded;
    const { port1, port2 } = new MessageChannel();
    this.#element.contentWindow!.postMessage(this.#port ? null : kit, "*", [port2]);
    this.#port?.close();
    this.#port = port1;
    const reply = await this.#hear(START_SECONDS);
    if (!reply || reply.data instanceof Error) throw reply?.data ?? new Error("No reply");
    return reply.data;
  }

  /** Runs one part, and gives the worker's reply as it came. */
  async run([source, name, inputs]: Job[number]): Promise<string> {
    const imports = importsOf(source);
    const isReady = !imports || await this.#ask(imports, START_SECONDS);
    const reply = isReady && await this.#ask(calls(source, name, inputs), codeSeconds);
    if (typeof reply?.data === "string" && reply.data.length <= LONGEST_REPLY) return reply.data;
    return JSON.stringify({ result: failed(reply ? "crashed" : "timeout") });
  }

  #ask(request: object, seconds: number): Promise<MessageEvent | undefined> {
    this.#port!.postMessage(JSON.stringify(request));
    return this.#hear(seconds);
  }

  #hear(seconds: number): Promise<MessageEvent | undefined> {
    return new Promise((resolve) => {
      const clock = setTimeout(resolve, seconds * 1000);
      this.#port!.onmessage = (event) => {
        clearTimeout(clock);
        resolve(event);
      };
    });
  }

  close(): void {
    this.#port?.close();
    this.#element.remove();
  }
}

let prepared: Promise<Kit> | undefined;

/** The frame can fetch nothing, so it is handed every file that any student's code might import. */
async function prepare(): Promise<Kit> {
  const download = downloader(files);
  const script = async (url: string | URL) =>
    `data:text/javascript,${encodeURIComponent(await (await fetched(url)).text())}`;
  const inflated = async (name: FileName) => [name, await bytesOf(download(name))] as const;
  const gzipped = async (name: FileName) => {
    const bytes = await bytesOf(fetched(files[name].url));
    // A portal's page in place of numpy would cost a student their marks.
    if (bytes.length !== files[name].size) throw new Error(`${name} is damaged`);
    return [name, bytes] as const;
  };
  const [worker, loader, module, ...bytes] = await Promise.all([
    script(new URL("isolated.js", import.meta.url)),
    script(files.loader.url),
    script(files.module.url),
    ...(["mpmath", "sympy", "numpy"] as const).map(gzipped),
    ...(["interpreter", "lock", "stdlib", "grader"] as const).map(inflated),
  ]);
  const scripts = { worker, loader, module };
  const kit: Kit = { scripts, bytes: Object.fromEntries(bytes), mostBytes: codeBytes };
  const frame = new Frame();
  try {
    return { ...kit, snapshot: await frame.start(kit) as Uint8Array };
  } finally {
    frame.close();
  }
}

function endedWell(reply: string): boolean {
  try {
    return JSON.parse(reply).result.error === "";
  } catch {
    return false;
  }
}

/** For each job, the replies up to its first error. If Python cannot start, this throws. */
export async function runJobs(jobs: Job[], onDone: (done: number) => void): Promise<string[][]> {
  const replies = jobs.map((): string[] => []);
  const waiting = [...jobs.keys()];
  let done = 0;

  async function work(kit: Kit): Promise<void> {
    let frame: Frame | undefined;
    try {
      for (let place; (place = waiting.shift()) !== undefined; onDone(++done)) {
        await (frame ??= new Frame()).start(kit);
        for (const part of jobs[place]) {
          const reply = await frame.run(part);
          replies[place].push(reply);
          if (endedWell(reply)) continue;
          frame.close(); // The code may have brought down more than its worker.
          frame = undefined;
          break;
        }
      }
    } finally {
      waiting.length = 0;
      frame?.close();
    }
  }

  onDone(0);
  const kit = await (prepared ??= prepare()).catch((error) => {
    prepared = undefined;
    throw error;
  });
  // The limit is by the clock, so a processor is left free.
  const length = Math.max(1, Math.min(MOST_AT_ONCE, navigator.hardwareConcurrency - 1));
  await Promise.all(Array.from({ length }, () => work(kit)));
  return replies;
}
