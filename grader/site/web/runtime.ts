// What the build wrote into the page's head: where Python's files are, and what to say about them.

export type FileName =
  | "loader"
  | "module"
  | "interpreter"
  | "lock"
  | "snapshot"
  | "stdlib"
  | "grader"
  | "mpmath"
  | "sympy"
  | "numpy"
  | "libraries"
  | "desk";
export type Files = Record<FileName, { url: string; size: number }>;

interface Config {
  lang: "en" | "zh";
  files: Files;
  words: Record<string, string>;
  codeSeconds: number;
  codeBytes: number;
}

const config: Config = JSON.parse(document.getElementById("grader-runtime")!.textContent);

/** Scripts live in assets/grader/web-HASH/. */
export const siteRoot = new URL("../../../", import.meta.url);

export const { lang, files, codeSeconds, codeBytes } = config;
for (const file of Object.values(files)) file.url = new URL(file.url, siteRoot).href;

export function say(code: string, details: Record<string, string | number> = {}): string {
  return config.words[code].replace(/\{(\w+)\}/g, (_, name) => `${details[name]}`);
}
