// The worker that holds a student's Python. Its first message starts it, and the rest are parts.

import { Script } from "node:vm";
import type { Sources } from "../../runtime/loader.ts";
import { makeSnapshot } from "../../runtime/snapshot.ts";
import { openSession, WARM_UP } from "./session.ts";

const { openSync, readFileSync, stderr, writeFileSync } = Deno;
const tell: (message: string) => void = self.postMessage.bind(self);
const beside = (name: string) => new URL(name, import.meta.url);
const read = (name: string) => readFileSync(beside(name));
const text = (name: string) => new TextDecoder().decode(read(name));

/** Without `mostBytes`, the worker only prepares the snapshot and the bytecode. */
type Start = { interpreter: WebAssembly.Module; mostBytes?: number };

self.onmessage = async ({ data: { interpreter, mostBytes } }: MessageEvent<Start>) => {
  // Where it sees these, Pyodide takes a path of its own that wants npm packages and permissions.
  const hidden = { Deno };
  for (const name of ["Deno", "process"]) Reflect.deleteProperty(globalThis, name);
  // V8 compiles the scripts afresh if the bytecode is another version's.
  const cachedData = mostBytes ? read("bytecode") : undefined;
  const scripts = new Script(text("scripts.js"), { cachedData });
  scripts.runInThisContext();
  const sources: Sources = {
    scripts: Reflect.get(globalThis, "pyodideScripts"),
    interpreter,
    lock: text("lock"),
    archives: { stdlib: read("stdlib"), grader: read("grader") },
    mostBytes: mostBytes ?? Infinity,
  };
  if (!mostBytes) {
    writeFileSync(beside("snapshot"), await makeSnapshot(sources, WARM_UP));
    writeFileSync(beside("bytecode"), scripts.createCachedData());
    return self.close();
  }
  const download = (name: string) => read(`${name}.bin`);
  const write = (printed: Uint8Array) => stderr.writeSync(printed);
  using snapshot = openSync(beside("snapshot"));
  const readSnapshot = (into: Uint8Array) => {
    while (into.length) into = into.subarray(snapshot.readSync(into) ?? into.length);
  };
  const handle = await openSession(sources, readSnapshot, download, write);
  Object.assign(globalThis, hidden);
  self.onmessage = ({ data }) => data === "end" ? self.close() : tell(handle(data));
  tell("started");
};
