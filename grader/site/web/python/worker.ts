// One Python interpreter, off the page's thread. It gets orders to load files, and requests.

import type { PyodideAPI } from "pyodide";
import { archivePath, type Sources, startPython } from "../../../runtime/loader.ts";
import { reader, restore } from "../../../runtime/snapshot.ts";
import type { FileName, Files } from "../runtime.ts";
import { bytesOf, type Download, downloader } from "./download.ts";

export type Role = "checker" | "student" | "desk";

export interface Start {
  role: Role;
  mostBytes?: number;
  /** The interpreter's machine code, if another worker has compiled it already. */
  compiled?: WebAssembly.Module;
}

/** Starts Python, or adds archives to it. Its `Progress` goes to the port that comes with it. */
export interface Order {
  files: Files;
  load: Start | FileName[];
}

export type Progress =
  | { kind: "share"; share: number }
  | { kind: "ready"; compiled?: WebAssembly.Module }
  | { kind: "failed" | "unsupported" };

export type Notice =
  | { kind: "crashed" | "downloaded" }
  | { kind: "reply" | "text" | "html" | "progress" | "downloading"; content: string };

/** Each role's archives, and the Python that gives the function which answers its requests. */
const ROLES: Record<Role, { archives: FileName[]; setup: string }> = {
  checker: {
    archives: [],
    setup: "from grader.runtime.workers.checker import handle; handle",
  },
  student: {
    archives: ["stdlib", "grader"],
    setup: "from grader.runtime.workers.student import open_session; open_session(emit, download)",
  },
  desk: {
    archives: ["stdlib", "mpmath", "sympy", "libraries", "desk"],
    // Compiled modules, templates and exercises are read from real files.
    setup: `
import pathlib, shutil, sys
for name in "libraries", "desk":
    shutil.unpack_archive(f"/lib/{name}.zip", f"/lib/{name}")
    pathlib.Path(f"/lib/{name}.zip").unlink()
    sys.path[sys.path.index(f"/lib/{name}.zip")] = f"/lib/{name}"
from grader.site.desk_worker import Session
Session(emit, download, pathlib.Path("/desk")).handle`,
  },
};

/** Past this, Pyodide takes addresses for negative numbers, and corrupts its replies. */
const MOST_BYTES = 2 ** 31 - 2 ** 27;
const SITE_ROOT = new URL("../../../", import.meta.url);

const notify: (notice: Notice) => void = self.postMessage.bind(self);
const added = new Set<FileName>();
let started: Promise<PyodideAPI>;
let handle: (request: string) => string;

/** An import statement cannot wait for a promise, so this download blocks the worker. */
function downloadNow(name: FileName, files: Files): ArrayBuffer {
  notify({ kind: "downloading", content: name });
  try {
    const request = new XMLHttpRequest();
    request.open("GET", files[name].url, false);
    request.responseType = "arraybuffer";
    request.send();
    return request.response;
  } finally {
    notify({ kind: "downloaded" });
  }
}

/** All at once, since an import that fails half-way leaves a package in pieces. */
async function add(names: FileName[], download: Download): Promise<void> {
  const wanted = names.filter((name) => !added.has(name));
  const [python, ...zips] = await Promise.all([started, ...wanted.map(download).map(bytesOf)]);
  for (const [place, name] of wanted.entries()) {
    const path = archivePath(name);
    python.FS.writeFile(path, zips[place], { canOwn: true });
    // Not importlib.invalidate_caches(), which itself imports much that the checker lacks.
    python.runPython(`import sys; sys.path.append("${path}"); sys.path_importer_cache.clear()`);
    added.add(name);
  }
}

async function start(load: Start, files: Files, download: Download): Promise<WebAssembly.Module> {
  const { archives, setup } = ROLES[load.role];
  const interpreter = load.compiled ?? WebAssembly.compileStreaming(download("interpreter"));
  const sources: Sources = {
    scripts: Promise.all([import(files.loader.url), import(files.module.url)]),
    interpreter,
    lock: download("lock").then((response) => response.text()),
    archives: Object.fromEntries(archives.map((name) => [name, bytesOf(download(name))])),
    mostBytes: load.mostBytes ?? MOST_BYTES,
  };
  started = load.role === "checker"
    ? restore(sources, bytesOf(download("snapshot")).then(reader))
    : startPython(sources);
  const [python, compiled] = await Promise.all([started, interpreter]);
  const globals = python.toPy({
    emit: (kind: "text" | "html" | "progress", content: string) => notify({ kind, content }),
    download: (name: FileName) => python.toPy(downloadNow(name, files)),
  });
  handle = python.runPython(setup, { globals });
  return compiled;
}

async function carryOut({ files, load }: Order, report: (progress: Progress) => void) {
  for (const file of Object.values(files)) file.url = new URL(file.url, SITE_ROOT).href;
  const download = downloader(files, (share) => report({ kind: "share", share }));
  const loading = Array.isArray(load) ? add(load, download) : start(load, files, download);
  report({ kind: "ready", compiled: await loading ?? undefined });
}

self.onmessage = async ({ data, ports: [port] }: MessageEvent<Order | string>) => {
  try {
    if (typeof data === "string") notify({ kind: "reply", content: handle(data) });
    else await carryOut(data, (progress) => port.postMessage(progress));
  } catch (error) {
    console.warn(error);
    const isRefused = error instanceof WebAssembly.CompileError;
    if (port) port.postMessage({ kind: isRefused ? "unsupported" : "failed" } satisfies Progress);
    else notify({ kind: "crashed" });
  }
};
