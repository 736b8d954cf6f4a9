import type { Finding, Status } from "./lab-data.ts";

// Only types are imported here, so that the console can share these without loading the schemas.

export const STATUS_WORDS: Record<Status, string> = { 1: "Pass", 2: "Fail", 3: "Completed" };

export const FINDING_WORDS: Record<Finding, string> = {
  not_detected: "ND",
  below_loq: "<LOQ",
  detected: "Detected",
  above_uloq: ">ULOQ",
  too_numerous: "TNTC",
  pass: "Pass",
  fail: "Fail",
};
