/** The format of a student's saved work: the same in the browser's storage and in an export. */

import * as v from "valibot";

const FORMAT = 2;

/** How far an exercise has got. `again`: solved once, and missed since. */
export const STATES = ["new", "started", "missed", "again", "solved"] as const;
export type State = typeof STATES[number];

/** Stands for the fingerprint of format 1's work, which also hashed the wording. */
export const UNKNOWN = "";

export const Answer = v.union([v.string(), v.array(v.string())]);
const Wordings = v.record(v.string(), v.string());

const Checked = v.object({
  answer: Answer,
  /** A digest of the key that it was marked against. Format 1 kept none. */
  key: v.optional(v.string()),
  status: v.string(),
  right: v.boolean(),
  attempt: v.boolean(),
  reading: v.nullable(v.string()),
  messages: Wordings,
  cells: v.array(v.object({ status: v.string(), right: v.boolean() })),
  /** Where the first false link of the working starts and ends in the answer, in code points. */
  falseLink: v.nullish(v.tuple([v.number(), v.number()])),
});

const PartWork = v.object({
  draft: Answer,
  attempts: v.number(),
  checked: v.optional(Checked),
  /** Code does not belong to one set of numbers. */
  outlastsNumbers: v.optional(v.boolean()),
});

/** One go at one set of numbers. */
const Sitting = v.object({
  variant: v.string(),
  updated: v.number(),
  changed: v.optional(v.boolean()),
  guess: v.optional(v.number()),
  parts: v.record(v.string(), PartWork),
});

/** The sitting that is shown, those that were set aside, and the state under each fingerprint. */
const Work = v.object({
  ...Sitting.entries,
  earlier: v.array(Sitting),
  states: v.record(v.string(), v.picklist(STATES)),
});

const Shelf = v.record(v.string(), Work);
const Saved = v.object({ exercises: Shelf, cells: Shelf, tests: Shelf });

const WorkOfFormat1 = v.pipe(
  v.object({ ...Sitting.entries, state: v.picklist(STATES) }),
  v.transform(({ state, ...sitting }) => {
    // Only code could hold a line break.
    for (const part of Object.values(sitting.parts)) {
      if (String(part.draft).includes("\n")) part.outlastsNumbers = true;
    }
    return { ...sitting, earlier: [], states: { [UNKNOWN]: state } };
  }),
);

const AnyFormat = v.variant("format", [
  v.object({ format: v.literal(FORMAT), ...Saved.entries }),
  v.object({ format: v.literal(1), exercises: v.record(v.string(), WorkOfFormat1) }),
]);
const Newer = v.object({ format: v.pipe(v.number(), v.gtValue(FORMAT)) });

export type Answer = v.InferOutput<typeof Answer>;
export type Checked = v.InferOutput<typeof Checked>;
export type Verdict = Omit<Checked, "answer" | "key">;
export type PartWork = v.InferOutput<typeof PartWork>;
export type Sitting = v.InferOutput<typeof Sitting>;
export type Work = v.InferOutput<typeof Work>;
export type Saved = v.InferOutput<typeof Saved>;

export const SHELVES = ["exercises", "cells", "tests"] as const;
export const nothing = (): Saved => ({ exercises: {}, cells: {}, tests: {} });

export const serialise = (saved: Saved) => JSON.stringify({ format: FORMAT, ...saved });

/** The work in a saved text, or why it is refused. */
export function parse(text: string): Saved | "newer" | "broken" {
  const json = v.safeParse(v.pipe(v.string(), v.parseJson()), text).output;
  if (v.is(Newer, json)) return "newer";
  const found = v.safeParse(AnyFormat, json);
  if (!found.success) return "broken";
  const { format: _, ...shelves } = found.output;
  return { ...nothing(), ...shelves };
}

export const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export const isBlank = (answer: Answer) => [answer].flat().every((text) => !text.trim());
