import { type PackRow, ruleText, type Table } from "./table.ts";

const IN_PERCENT = { category: "cannabinoids", units: "%" } as const;
const ACCEPTABLE_LEVEL = { limit: "0.3", decision_rule: "subtract_uncertainty" } as const;

/** The definition of hemp that counts every tetrahydrocannabinol. */
const SECTION_781 = {
  ...IN_PERCENT,
  citation: "Pub. L. 119-37 §781",
  valid_from: "2026-12-11",
  second_hand: true,
  known_to: "2026-10-28",
} as const;
const ITS_DATE = "quotations of Pub. L. 119-103 §2019 for its date";

const PLANT: Table[] = [
  {
    ...IN_PERCENT,
    ...ruleText("a copy of the eCFR", null),
    citation: "7 CFR 990.25",
    limits: { total_thc_dry: ACCEPTABLE_LEVEL },
  },
  {
    ...SECTION_781,
    source: `the law's text at govregs.com, and ${ITS_DATE}`,
    limits: { total_thcs_dry: ACCEPTABLE_LEVEL },
  },
];

const LACKS = [
  "Any delay of §781 beyond 2026-12-11.",
  "FDA's list of the THC class, which was unpublished on 2026-10-28. To count other cannabinoids than Total THCs does, limit a sum of your own.",
];

export const FEDERAL: readonly PackRow[] = [
  {
    id: "us-hemp-plant",
    state: "us",
    name: "Federal: hemp plants",
    tables: PLANT,
    lacks: [
      "Your uncertainty. Give it on each entry, or on your method's analytes.",
      "A ruling that uncertainty is subtracted under §781. Here it is, as under 7 CFR 990.",
      ...LACKS,
    ],
  },
  {
    id: "us-hemp-final-product",
    state: "us",
    name: "Federal: final hemp products",
    tables: [
      {
        ...SECTION_781,
        source: `quotations of the law, and ${ITS_DATE}`,
        limits: { total_thcs: { limit_per_container: "0.4" } },
      },
    ],
    lacks: [
      "Cannabinoids of similar effect, which count toward the cap once HHS names them.",
      "The ban on cannabinoids that the plant cannot make, or that were made outside it.",
      "Intermediate products, which are held to 0.3 %.",
      ...LACKS,
    ],
  },
];
