/** What the boxes of every kind of part have in common. */

import { onSubmit } from "../../page.ts";
import { grade, type Problem, type Question } from "../../python/python.ts";
import { lang } from "../../runtime.ts";
import type { Answer, Checked, Verdict } from "../../storage/saved.ts";

export interface FieldEvents {
  onEdit(): void;
  onSend(): void;
}

export abstract class Field {
  /** What the boxes hold before the student has touched them. */
  abstract readonly untouched: Answer;
  /** Whether the answer is as good for any other numbers. No later part follows from it. */
  readonly outlastsNumbers: boolean = false;

  constructor(
    readonly form: HTMLFormElement,
    readonly question: Question,
    readonly events: FieldEvents,
  ) {
    onSubmit(form, events.onSend);
  }

  /** Setting it does not count as an edit. */
  abstract answer: Answer;

  /** The pieces of the answer that the checker has to read as maths. */
  get maths(): string[] {
    return [];
  }

  /** `answers` holds this part's answer and, for follow-through, those of the parts before it. */
  grade(
    problem: Problem,
    name: string,
    answers: Record<string, Answer>,
    _stop?: AbortSignal,
  ): Promise<Verdict> {
    return grade(problem, name, answers);
  }

  message(checked: Checked): string {
    return checked.messages[lang] ?? "";
  }

  /** Shows in the boxes what the last verdict says of them. It may be for an older answer. */
  mark(_checked: Checked | undefined): void {}
}

export function tone({ status, right }: { status: string; right: boolean }): string {
  if (right) return "right";
  return status === "wrong" || status === "carried" ? status : "ask";
}
