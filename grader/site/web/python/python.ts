// Everything that the page asks of the checker. Calls wait until Python has loaded.

import { calls, failed, importsOf, type Outcome } from "./calls.ts";
import { Interpreter, type Interrupted, type Reply } from "./interpreter.ts";
import { codeSeconds, type FileName, files, say } from "../runtime.ts";
import type { Answer, Verdict } from "../storage/saved.ts";

/** These three mirror grader.bank.problem. Only the fields that scripts read are named. */
export interface Question {
  kind: string;
  cells: string;
  variables: Record<string, string[]>;
  function: string;
}
export interface Part {
  name: string;
  question: Question;
  uses: string[];
  inputs: string[];
}
export interface Problem {
  exercise: string;
  variant: string;
  parts: Part[];
  guess: string | null;
}

export interface Preview {
  reading: string | null;
  /** Less likely ways to read the same text. */
  others: string[];
  status: string | null;
  message: string;
}

const SETTLING_MILLISECONDS = 1000;

const ALGEBRA: FileName[] = ["stdlib", "grader", "mpmath", "sympy"];

// Two workers, so that students' code cannot touch a mark.
const checker = new Interpreter("checker");
const student = new Interpreter("student");
let loading: Promise<void> | undefined;

export function start(): void {
  loading ??= checker.load();
}

export function isReady(): boolean {
  return checker.isReady;
}

/** Resolves once work in the background would no longer hold up a first verdict. */
export async function settled(): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve)); // The page's other scripts may yet start it.
  await loading;
  await new Promise((resolve) => setTimeout(resolve, SETTLING_MILLISECONDS));
}

/**
 * Calls a function of `grader.runtime.workers.checker.REQUESTS`. What it throws is worded.
 * A request that lacks a module waits for that module's archive, while other requests go ahead.
 */
export async function ask<Result>(op: string, fields: object, missed?: string): Promise<Result> {
  start();
  let reply: Reply<Result>;
  try {
    reply = await checker.ask({ op, ...fields });
  } catch (cause) {
    throw new Error(say("cells.fault"), { cause });
  }
  if ("result" in reply) return reply.result;
  if ("error" in reply) throw new Error(reply.error);
  if (reply.missing === missed) throw new Error(say("cells.fault"));
  await checker.load(archivesFor(reply.missing));
  return ask(op, fields, reply.missing);
}

function archivesFor(module: string): FileName[] {
  const [name] = module.split(".");
  if (name === "sympy") return ALGEBRA;
  return name === "grader" ? ["grader"] : ["grader", name === "mpmath" ? name : "stdlib"];
}

function isFormula(problem: Problem, name: string): boolean {
  const { question } = problem.parts.find((part) => part.name === name)!;
  return Object.keys(question.variables).length > 0;
}

/** `answers` holds this part's answer and, for follow-through, those of the parts before it. */
export function grade(
  problem: Problem,
  name: string,
  answers: Record<string, Answer | Outcome>,
): Promise<Verdict> {
  if (isFormula(problem, name)) checker.warm(ALGEBRA);
  return ask("grade", { problem, name, answers });
}

/** Calls the student's function in a fresh interpreter, and judges its results in the checker. */
export async function gradeCode(
  problem: Problem,
  name: string,
  source: string,
  signal?: AbortSignal,
): Promise<Verdict> {
  const { question, inputs } = problem.parts.find((part) => part.name === name)!;
  const request = calls(source, question.function, inputs);
  let outcome: Outcome;
  try {
    const imports = importsOf(source);
    if (imports) await student.ask(imports, { signal });
    const reply = await student.ask(request, { signal, seconds: codeSeconds, once: true });
    outcome = (reply as { result: Outcome }).result;
  } catch (error) {
    const { why } = error as Interrupted;
    outcome = failed(why === "cancelled" ? "stopped" : why);
  }
  return grade(problem, name, { [name]: outcome });
}

export function preview(question: Question, text: string): Promise<Preview> {
  return ask("preview", { question, text });
}

/** While the student reads, draws the figure once, so that its first slide is as quick as any. */
export async function prepareFigure(name: string): Promise<void> {
  start();
  await settled();
  if (await checker.warm(["grader"])) await ask("draw", { name, settings: {} });
}

/**
 * Checks a part's key while the student types its answer, so that the answer waits for nothing.
 * Without a `name`, does so for the whole problem while they read. sympy is then only downloaded,
 * since it takes a lot of memory, and many students never reach a formula.
 */
export async function prepare(problem: Problem, name?: string): Promise<void> {
  start();
  if (!name) await settled().then(() => checker.warm(["grader"])); // For lines of working.
  for (const part of problem.parts.filter((part) => !name || part.name === name)) {
    const needsAlgebra = isFormula(problem, part.name);
    if (needsAlgebra && !name) prefetch(ALGEBRA);
    else if (await checker.warm(needsAlgebra ? ALGEBRA : [])) await rehearse(problem, part.name);
  }
}

const rehearsed = new Set<string>();

async function rehearse(problem: Problem, name: string): Promise<void> {
  const key = `${problem.exercise}.${name} ${problem.variant}`;
  if (rehearsed.has(key)) return;
  rehearsed.add(key);
  const request = { op: "rehearse", problem, name };
  const reply = await checker.ask(request);
  if ("missing" in reply && await checker.warm(archivesFor(reply.missing))) {
    await checker.ask(request);
  }
}

const prefetched = new Set<FileName>();

/** Into the browser's cache. */
function prefetch(archives: FileName[]): void {
  for (const name of archives.filter((name) => !prefetched.has(name))) {
    prefetched.add(name);
    fetch(files[name].url, { priority: "low" })
      .then((response) => response.blob())
      .catch(console.warn);
  }
}
