// Starts Python as a page does, from the files in the folder where this is run. With a `snapshot`,
// it runs script.py there and brings back its `output`. Without, it runs script.py first, and the
// output is a snapshot.

import type { Sources } from "./loader.ts";
import { makeSnapshot, reader, restore } from "./snapshot.ts";

async function run(): Promise<void> {
  const { readDirSync, readFileSync, readTextFileSync, writeFileSync } = Deno;
  const names = Array.from(readDirSync("."), (entry) => entry.name);
  const archives = ["stdlib", "grader"].filter((name) => names.includes(`${name}.zip`));
  // Where it sees these, Pyodide starts otherwise than in a page.
  for (const name of ["Deno", "process"]) Reflect.deleteProperty(globalThis, name);
  const sources: Sources = {
    scripts: Promise.all([import("pyodide"), import("pyodide/pyodide.asm.mjs")]),
    interpreter: WebAssembly.compile(readFileSync("interpreter")),
    lock: readTextFileSync("lock"),
    archives: Object.fromEntries(archives.map((name) => [name, readFileSync(`${name}.zip`)])),
    mostBytes: Infinity,
  };
  const script = readTextFileSync("script.py");
  if (!names.includes("snapshot")) {
    return writeFileSync("output", await makeSnapshot(sources, script));
  }
  const python = await restore(sources, reader(readFileSync("snapshot")));
  for (const name of names) python.FS.writeFile(name, readFileSync(name));
  python.runPython(script);
  writeFileSync("output", python.FS.readFile("output"));
}

if (import.meta.url.endsWith("#worker")) await run().then(() => self.close());
else new Worker(`${import.meta.url}#worker`, { type: "module" });
