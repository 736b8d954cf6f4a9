import type { QcRule } from "./method.ts";

interface RuleSet {
  name: string;
  state: string;
  /** Where the figures come from, and which of them could not be confirmed. */
  source: string;
  rules: QcRule[];
}

const WIDE = { low: "70", high: "130" };
const NARROW = { low: "80", high: "120" };
const BLANK: QcRule = { kind: "blank" };
const LCS: QcRule = { kind: "lcs", ...WIDE };
const SPIKE: QcRule = { kind: "spike", ...WIDE };
const DUPLICATE: QcRule = { kind: "duplicate", max_rpd: "30" };
const ICV: QcRule = { kind: "icv", ...WIDE };
const CCV: QcRule = { kind: "ccv", ...WIDE, every: 10 };
const MICROBIAL: QcRule[] = [{ kind: "positive" }, { kind: "negative" }];

const CALIFORNIA = "4 CCR 15730 as commonly stated. Not confirmed against the rule's text.";

function washington(assay: string, section: string, icv: typeof WIDE, ccv: typeof WIDE): RuleSet {
  return {
    name: `Washington: ${assay}`,
    state: "wa",
    source: `Bounds from WAC 16-309-${section}, as of May 2024. Confirm which controls a batch needs, and how often. Surrogates are not included.`,
    rules: [
      BLANK,
      LCS,
      SPIKE,
      { kind: "duplicate", max_rpd: "20", strict: true },
      { kind: "icv", ...icv },
      { kind: "ccv", ...ccv },
    ],
  };
}

/** Starting points that a lab copies into a method and edits. None is a statement of the law. */
export const RULE_SETS: readonly RuleSet[] = [
  {
    name: "California: chemistry, with a duplicate",
    state: "ca",
    source: CALIFORNIA,
    rules: [BLANK, LCS, DUPLICATE, CCV],
  },
  {
    name: "California: chemistry, with a spike",
    state: "ca",
    source: CALIFORNIA,
    rules: [BLANK, LCS, SPIKE, CCV],
  },
  {
    name: "California: microbials",
    state: "ca",
    source: "Controls from an undated copy of 4 CCR 15730(b). The bound of the duplicate is a default.",
    rules: [...MICROBIAL, DUPLICATE],
  },
  washington("cannabinoids", "160", NARROW, NARROW),
  washington("residual solvents", "190", NARROW, WIDE),
  washington("heavy metals", "220", WIDE, WIDE),
  {
    name: "Montana: chemistry",
    state: "mt",
    source:
      "Controls from ARM 42.39.601 and .609. Montana leaves the bounds to the lab, so these are defaults.",
    rules: [BLANK, LCS, DUPLICATE, SPIKE, ICV, CCV],
  },
  {
    name: "Montana: microbials",
    state: "mt",
    source: "An undated copy of ARM 42.39.609(1).",
    rules: MICROBIAL,
  },
  {
    name: "Mississippi: chemistry",
    state: "ms",
    source:
      "Controls from 15 Miss. Code R. 22-5.12, as of October 2024: a CCV before a batch of 20 and one after it. The bounds are defaults.",
    rules: [BLANK, LCS, SPIKE, { kind: "spike_duplicate", max_rpd: "30" }, CCV],
  },
  {
    name: "Rhode Island: chemistry",
    state: "ri",
    source:
      "An undated copy of 216-RICR-60-05-6.22, for a method that is silent. The rule also asks for a closing blank, and counts controls as samples.",
    rules: [
      { kind: "blank", every: 10 },
      { kind: "ccv", low: "85", high: "115", every: 10 },
    ],
  },
];
