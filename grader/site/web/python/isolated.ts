// One student's worker at the grading desk. See isolation.ts.

import { openSession, WARM_UP } from "../../../code/sandbox/session.ts";
import type { Sources } from "../../../runtime/loader.ts";
import { makeSnapshot, reader } from "../../../runtime/snapshot.ts";

/** Bytes and not blobs, which WebKit does not let a worker without an origin read. */
export interface Kit {
  /** The `data:` addresses of this module and of Pyodide's two. */
  scripts: { worker: string; loader: string; module: string };
  bytes: Record<string, Uint8Array<ArrayBuffer>>;
  mostBytes: number;
  /** Without one, the worker makes it, sends it back, and runs no code. */
  snapshot?: Uint8Array;
}

/** A browser that does not pass the frame's policy on to its workers must run no student's code. */
async function requirePolicy(): Promise<void> {
  const address = URL.createObjectURL(new Blob());
  const isAllowed = await fetch(address).then(() => true, () => false);
  if (isAllowed || origin !== "null") throw new Error("The worker is not isolated");
}

async function start(kit: Kit, interpreter: WebAssembly.Module, port: MessagePort): Promise<void> {
  await requirePolicy();
  const { scripts, bytes, mostBytes, snapshot } = kit;
  const sources: Sources = {
    scripts: Promise.all([import(scripts.loader), import(scripts.module)]),
    interpreter,
    lock: new TextDecoder().decode(bytes.lock),
    archives: { stdlib: bytes.stdlib, grader: bytes.grader },
    mostBytes,
  };
  if (!snapshot) return port.postMessage(await makeSnapshot(sources, WARM_UP));
  const download = (name: string) => bytes[name];
  const handle = await openSession(sources, reader(snapshot), download, (text) => text.length);
  port.onmessage = ({ data }) => {
    try {
      port.postMessage(handle(data));
    } catch {
      port.postMessage("crashed");
    }
  };
  port.postMessage("started");
}

self.onmessage = ({ data: { kit, interpreter }, ports: [port] }) => {
  self.onmessage = null;
  start(kit, interpreter, port).catch((error) => port.postMessage(new Error(String(error))));
};
