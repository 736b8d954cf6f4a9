import type { AssayCategory } from "../../../rules/catalog/category-names.ts";
import type { Unit } from "../../../rules/catalog/units.ts";
import type { LimitEntry } from "../../../rules/results/limits/limit-set.ts";

function limits(category: AssayCategory, units: Unit, byName: Record<string, string>): LimitEntry[] {
  return Object.entries(byName).map(([name, limit]) => ({ category, name, units, limit }));
}

/** Shows what a set can say. Its figures are of a plausible size and follow no jurisdiction's rules. */
export const EXAMPLE_LIMIT_SET: { name: string; description: string; limits: LimitEntry[] } = {
  name: "Example safety limits (not a legal reference)",
  description: "Made-up limits that show how a set works. Take your own from your regulator's current rules.",
  limits: [
    ...limits("pesticides", "ppm", {
      abamectin: "0.1",
      bifenazate: "0.1",
      bifenthrin: "0.2",
      imidacloprid: "0.4",
      myclobutanil: "0.1",
      permethrin: "0.5",
      pyrethrins: "0.5",
      spinosad: "0.1",
    }),
    ...limits("solvents", "ppm", {
      acetone: "5000",
      benzene: "2",
      butanes: "5000",
      ethanol: "5000",
      methanol: "3000",
      toluene: "890",
      xylenes: "2170",
    }),
    { category: "metals", name: "arsenic", units: "ppm", lod: "0.01", loq: "0.03", limit: "0.2" },
    { category: "metals", name: "cadmium", units: "ppm", lod: "0.01", loq: "0.03", limit: "0.2" },
    { category: "metals", name: "lead", units: "ppm", lod: "0.01", loq: "0.03", limit: "0.5" },
    { category: "metals", name: "mercury", units: "ppm", lod: "0.002", loq: "0.006", limit: "0.1" },
    ...limits("microbials", "cfu/g", { yeast_and_mold: "10000" }),
    ...limits("microbials", "cfu/g", { salmonella: "0", shiga_toxin_ecoli: "0" }).map((entry) => ({
      ...entry,
      limit_text: "Not detected in 1 g",
    })),
    ...limits("mycotoxins", "ppb", { total_aflatoxins: "20", ochratoxin_a: "20" }),
    ...limits("water_activity", "aw", { water_activity: "0.65" }),
  ],
};
