// What `grader.batch.desk` sends and takes. Only fields that end in `html` hold markup.

export type Fields = Record<string, unknown>;

export interface Choices {
  parts?: string[];
  columns?: Record<string, string>;
  sheet?: string;
  encoding?: string;
  day_first?: boolean;
}

export interface Settings {
  kinds?: Record<string, string>;
  choices?: Choices;
  gradebook_column?: string;
  gradebook_marks?: string;
  gradebook_comments?: string;
}

export interface Decision {
  action: "credit" | "read-as" | "criteria" | "suggested" | "clear";
  share?: string;
  text?: string;
  met?: number[];
  note?: string;
}

export interface Group {
  id: string;
  part: string;
  out_of: string;
  kind: string;
  kind_name: string;
  answers: string[];
  reading: string | null;
  key: string;
  why: string;
  students: [id: string, name: string][];
  points: string[];
  open: boolean;
  suggested: Decision | null;
  decided: { met?: number[]; note?: string }[];
}

export interface Query {
  reason: string;
  student: string;
  name: string;
  part: string;
  source: string;
  why: string;
  options: { code: string; label: string; override: Fields }[];
}

export interface Student {
  student: string;
  name: string;
  points: string[];
  deduction: string;
  submitted: string;
  total: string;
}

export interface View {
  title: string;
  sheets: { sheet: string; rows: number; used: Record<string, string>; parts: Fields }[];
  scores: {
    parts: { id: string; points: string }[];
    out_of: string;
    mean: string;
    students: Student[];
  };
  groups: Group[];
  queries: Query[];
  open: number;
  gradebook: null | {
    columns: string[];
    fault: null | { code: string; message: string };
    column: string | null;
    matched_by: string | null;
    count: number;
  };
  can_undo: boolean;
  saved: string;
}

export interface Question {
  question_html: string;
  solution_html: string;
  criteria_html: string[];
}

export interface Columns {
  sheets: Record<string, { key: string; title: string; use: string; examples: string[] }[]>;
  parts: string[];
  is_assigned: boolean;
}

export interface Listed {
  id: string;
  own: boolean;
  fault?: string;
  title_html: string;
  parts: string[];
  lesson: string | null;
  difficulty: number;
}
