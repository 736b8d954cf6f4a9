import type { Finding } from "./lab-data.ts";

export const FINDING_WORDS: Record<Finding, string> = {
  not_detected: "ND",
  below_loq: "<LOQ",
  detected: "Detected",
  above_uloq: ">ULOQ",
  too_numerous: "TNTC",
  pass: "Pass",
  fail: "Fail",
};

/** False for a finding, and for a number that prints as one: ND, <LOQ, >ULOQ. */
export function printsAsNumber({ text }: { text: string }): boolean {
  return /^\d/.test(text);
}

/** False for text with nothing to see in it, such as spaces. */
export function saysSomething(text: string): boolean {
  return /[\p{L}\p{N}\p{P}\p{S}]/u.test(text);
}
