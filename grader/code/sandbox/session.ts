// One student's Python, the same in the command's sandbox and at the grading desk.

import type { Sources } from "../../runtime/loader.ts";
import { type Read, restore } from "../../runtime/snapshot.ts";

/** What has been done in the snapshot that each student's Python goes on from. */
export const WARM_UP = `
import random, grader.runtime.workers.student
from grader.code.calling import run_calls
run_calls("import math\\ndef f(x): return [Fraction(x), 1 / x]", "f", ["[1]", "[0]"])`;

const SETUP = `
import random
from grader.runtime.workers.student import open_session
random.seed()  # Or every run would draw the snapshot's numbers.
open_session(print, download)`;

/** Gives the function that answers requests. `download` gives a package's gzipped archive. */
export async function openSession(
  sources: Sources,
  snapshot: Read,
  download: (name: string) => Uint8Array,
  write: (printed: Uint8Array) => number,
): Promise<(request: string) => string> {
  const python = await restore(sources, snapshot);
  python.setStdout({ write });
  python.setStderr({ write });
  const globals = python.toPy({ download: (name: string) => python.toPy(download(name)) });
  return python.runPython(SETUP, { globals });
}
