import type { AssayCategory } from "../rules/catalog/category-names.ts";
import { type Assay, assay, screened } from "./made-up-rows.ts";
import { cannabinoids } from "./potency-assays.ts";
import { metals, microbials } from "./safety-assays.ts";

/** One kind of routine work: a package of one assay, kept short so that the demo starts quickly. */
export interface RoutineTest {
  name: string;
  category: AssayCategory;
  price: string;
  /** Working days that the package promises. */
  promised: number;
  /** The fewest calendar days that it takes. */
  takes: number;
  /** What a failing sample holds. One is picked in turn. */
  failures: Record<string, string>[];
  results(found: Record<string, string> | undefined, number: number): Assay;
}

const PESTICIDES = ["abamectin", "bifenazate", "imidacloprid", "myclobutanil", "permethrin", "spinosad"];

export const ROUTINE_TESTS: readonly RoutineTest[] = [
  {
    name: "Potency Only",
    category: "cannabinoids",
    price: "45.00",
    promised: 2,
    takes: 1,
    failures: [],
    results: (_, number) => cannabinoids("flower", number),
  },
  {
    name: "Heavy Metals",
    category: "metals",
    price: "85.00",
    promised: 4,
    takes: 2,
    failures: [{ lead: "0.74" }, { cadmium: "0.31" }],
    results: (found) => metals({ arsenic: "0.04", lead: "0.06", ...found }),
  },
  {
    name: "Common Pesticides",
    category: "pesticides",
    price: "120.00",
    promised: 5,
    takes: 5,
    failures: [{ myclobutanil: "0.28" }, { bifenazate: "0.17" }, { myclobutanil: "0.51" }],
    results: (found) =>
      assay("ppm", "LC-MS/MS", screened(PESTICIDES, { lod: "0.01", loq: "0.03", limit: "0.2" }, found)),
  },
  {
    name: "Microbial Screen",
    category: "microbials",
    price: "70.00",
    promised: 4,
    takes: 3,
    failures: [{ yeast_and_mold: "46000" }],
    results: (found) => microbials(found),
  },
];

/** The regular clients, each with the share of its contaminant tests that fail. */
export const REGULARS = [
  { name: "Mock Valley Growers (made up)", failing: 0.05 },
  { name: "Trial Run Gardens (made up)", failing: 0.3 },
  { name: "Stand-In Cultivation (made up)", failing: 0.12 },
];

export const AMENDMENT_REASONS = [
  "The dilution factor was corrected.",
  "A result was typed wrongly.",
  "The dilution factor was corrected.",
  "A peak was integrated again.",
];
