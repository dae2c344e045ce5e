// The memory of a Python that has started, from which others go on without starting themselves.
//
// Pyodide would keep all 30 MB of it, and copy that twice. We keep only what has changed since the
// interpreter was loaded, and read that straight into the new one.

import type { PyodideAPI } from "pyodide";
import { type Awaitable, type Create, type Sources, startPython } from "./loader.ts";

const BLOCK = 2 ** 12;

type Module = Awaited<ReturnType<Create>>;

/** Fills the array with the snapshot's next bytes. */
export type Read = (into: Uint8Array) => void;

/** Where CPython keeps its way of calling C functions. */
interface Trampoline {
  __PyRuntime: number;
  __PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET: number;
}

/** Two lengths, Pyodide's header, the start and end of each stretch that is kept, and those. */
export async function makeSnapshot(sources: Sources, warmUp: string): Promise<Uint8Array> {
  let module!: Module;
  let loaded!: Uint32Array;
  const watching = watched(sources, async (create, settings) => {
    const look = (fresh: Module) => loaded = fresh.HEAPU32.slice();
    return module = await create({ ...settings, preRun: [look, ...settings.preRun] });
  });
  // With one hash seed, sets have the same order on every machine.
  const python = await startPython(watching, { _makeSnapshot: true, env: { PYTHONHASHSEED: "0" } });
  python.runPython(warmUp);
  const header = python.makeMemorySnapshot().slice(0, -module.HEAPU8.length);
  const edges = edgesOfChanges(loaded, module.HEAPU32);
  const lengths = Uint32Array.of(header.length, edges.length);
  const pieces = [bytesOf(lengths), header, bytesOf(edges), ...stretches(module, edges)];
  // Not by way of a blob, which WebKit does not let the desk's isolated workers read.
  const snapshot = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  pieces.reduce((start, piece) => (snapshot.set(piece, start), start + piece.length), 0);
  return snapshot;
}

export function restore(sources: Sources, snapshot: Awaitable<Read>): Promise<PyodideAPI> {
  const opened = Promise.resolve(snapshot).then((read) => {
    const lengths = new Uint32Array(2);
    read(bytesOf(lengths));
    const [header, edges] = [new Uint8Array(lengths[0]), new Uint32Array(lengths[1])];
    read(header);
    read(bytesOf(edges));
    return { read, header, edges };
  });
  const filling = watched(sources, async (create, settings) => {
    const [module, { read, edges }] = await Promise.all([create(settings), opened]);
    // It is chosen for each browser: iOS and older engines cannot use the one that V8 does.
    const place = trampolinePlace(module as Module & Trampoline);
    const trampoline = module.HEAPU32[place];
    for (const stretch of stretches(module, edges)) read(stretch);
    module.HEAPU32[place] = trampoline;
    return module;
  });
  return startPython(filling, { _loadSnapshot: opened.then(({ header }) => header) });
}

export function reader(unread: Uint8Array): Read {
  return (into) => {
    into.set(unread.subarray(0, into.length));
    unread = unread.subarray(into.length);
  };
}

function bytesOf(words: Uint32Array): Uint8Array {
  return new Uint8Array(words.buffer);
}

function edgesOfChanges(before: Uint32Array, after: Uint32Array): Uint32Array {
  const edges: number[] = [];
  for (let start = 0; start <= after.byteLength; start += BLOCK) {
    const words = after.subarray(start / 4, (start + BLOCK) / 4);
    const isChanged = words.some((word, place) => word !== before[start / 4 + place]);
    if (isChanged !== (edges.length % 2 === 1)) edges.push(start);
  }
  return Uint32Array.from(edges);
}

function* stretches(module: Module, edges: Uint32Array): Generator<Uint8Array> {
  for (let place = 0; place < edges.length; place += 2) {
    yield module.HEAPU8.subarray(edges[place], edges[place + 1]);
  }
}

function trampolinePlace(module: Module & Trampoline): number {
  return (module.__PyRuntime + module.HEAPU32[module.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4]) / 4;
}

/** The same sources, with `around` in the place of the function that makes the interpreter. */
function watched(
  sources: Sources,
  around: (create: Create, ...settings: Parameters<Create>) => Promise<Module>,
): Sources {
  const scripts: Sources["scripts"] = Promise.resolve(sources.scripts).then((
    [loader, module],
  ) => [loader, { default: (settings) => around(module.default, settings) }]);
  return { ...sources, scripts };
}
