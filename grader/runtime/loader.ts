// Starts Pyodide for a page's worker and for the sandbox, from files that the caller supplies.

import type { loadPyodide, PyodideAPI } from "pyodide";

type Options = NonNullable<Parameters<typeof loadPyodide>[0]>;
export type Create = NonNullable<Options["createPyodideModule"]>;
export type Awaitable<Value> = Value | Promise<Value>;

export interface Sources {
  /** What Pyodide's two scripts, `loader.js` and `module.js`, export. */
  scripts: Awaitable<[{ loadPyodide: typeof loadPyodide }, { default: Create }]>;
  interpreter: Awaitable<WebAssembly.Module>;
  lock: Awaitable<string>;
  /** Zips of Python modules by name, the standard library among them. */
  archives: Record<string, Awaitable<Uint8Array>>;
  /** Beyond this, Python raises a MemoryError. */
  mostBytes: number;
}

/** Pyodide fetches its WebAssembly and standard library, and here it finds both empty. */
const NOTHING = "data:,#";

export function archivePath(name: string): string {
  return `/lib/${name}.zip`;
}

export function startPython(sources: Sources, options: Options = {}): Promise<PyodideAPI> {
  const names = Object.keys(sources.archives);
  const archives = Promise.all(Object.values(sources.archives));
  return new Promise((resolve, reject) => {
    // Pyodide would only log these failures, and then wait for ever.
    Promise.all([archives, sources.lock, options._loadSnapshot]).catch(reject);
    // No option takes a compiled module, or limits its memory.
    WebAssembly.instantiateStreaming = (_, imports) => {
      const instantiating = instantiate(sources, imports!);
      instantiating.catch(reject);
      return instantiating;
    };
    Promise.resolve(sources.scripts).then(([loader, module]) =>
      loader.loadPyodide({
        stdout() {},
        ...options,
        indexURL: NOTHING,
        stdLibURL: NOTHING,
        lockFileContents: Promise.resolve(sources.lock),
        createPyodideModule: module.default,
        env: { ...options.env, PYTHONPATH: names.map(archivePath).join(":") },
        async fsInit(files) {
          for (const [place, zip] of (await archives).entries()) {
            files.writeFile(archivePath(names[place]), zip, { canOwn: true });
          }
        },
      })
    ).then(resolve, reject);
  });
}

async function instantiate({ interpreter, mostBytes }: Sources, imports: WebAssembly.Imports) {
  const module = await interpreter;
  const grow = imports.env.emscripten_resize_heap as (bytes: number) => boolean;
  const limited = (bytes: number) => bytes >>> 0 <= mostBytes && grow(bytes);
  const env = { ...imports.env, emscripten_resize_heap: limited };
  return { module, instance: await WebAssembly.instantiate(module, { ...imports, env }) };
}
