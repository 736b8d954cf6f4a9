import { readFileSync } from "node:fs";

/** The fenced blocks of one language in a page of docs/. */
export function codeBlocks(page: string, language: string): string[] {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8");
  return [...text.matchAll(/^ *```(\w+)\n(.*?)^ *```$/gms)].flatMap(([, name, code]) =>
    name === language ? code : [],
  );
}
