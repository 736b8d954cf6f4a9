export const PASSED = 1;
export const FAILED = 2;
/** Neither passed nor failed. */
export const COMPLETED = 3;

export const STATUS_WORDS = { [PASSED]: "Pass", [FAILED]: "Fail", [COMPLETED]: "Completed" };

/** What a result can say in place of a number. */
export const FINDINGS = [
  "not_detected",
  "below_loq",
  "detected",
  "above_uloq",
  "too_numerous",
  "pass",
  "fail",
] as const;
