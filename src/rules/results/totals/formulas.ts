import type { Catalog, Compound } from "../../catalog/compound.ts";
import { formatOf } from "../report-format.ts";
import type { ReportFormat } from "../report-format-schema.ts";

/** The mass that is left when an acidic cannabinoid loses its carboxyl group. */
export const DECARBOXYLATED = "0.877";

export type Formula = (
  | {
      kind: "parts";
      parts: readonly string[];
      /** Further parts, which count where they were tested and are not missed elsewhere. */
      ifTested?: readonly string[];
      decarboxylate: boolean;
      /** By part, in place of 1 or of the usual factor for an acid. */
      factors?: ReadonlyMap<string, string>;
    }
  | { kind: "everything"; decarboxylate: boolean }
  | { kind: "dry"; wet: string }
) & {
  /** Given only where a submission lists it or a limit set limits it. */
  onRequest: boolean;
};

const pair = (neutral: string, acid: string, onRequest = false): Formula => ({
  kind: "parts",
  parts: [neutral, acid],
  decarboxylate: true,
  onRequest,
});
const everything = (onRequest = false): Formula => ({ kind: "everything", decarboxylate: false, onRequest });
const dry = (wet: string, onRequest = false): Formula => ({ kind: "dry", wet, onRequest });
const ON_REQUEST = true;

/** The isomers and homologs of Δ9-THC, and their acids, beside THCA and Δ8-THC. */
// biome-ignore format: a list
const RARER_THCS = ["d8_thca", "cis_d9_thc", "d8_iso_thc", "d4_8_iso_thc", "d10_thc", "d6a_10a_thc", "exo_thc",
  "thcv", "thcva", "d8_thcv", "thcb", "thch", "thcp", "d8_thcp"];

const TOTAL_THCS: Formula = {
  kind: "parts",
  parts: ["d9_thc", "thca", "d8_thc"],
  ifTested: RARER_THCS,
  decarboxylate: true,
  // 286.41 ÷ 330.42 g/mol
  factors: new Map([["thcva", "0.867"]]),
  onRequest: true,
};

/** In the order that totals are listed. A dry total comes after its wet one. */
export const TOTALS: ReadonlyMap<string, Formula> = new Map([
  ["total_thc", pair("d9_thc", "thca")],
  ["total_thcs", TOTAL_THCS],
  ["total_cbd", pair("cbd", "cbda")],
  ["total_cbg", pair("cbg", "cbga", ON_REQUEST)],
  ["total_cbc", pair("cbc", "cbca", ON_REQUEST)],
  ["total_cbn", pair("cbn", "cbna", ON_REQUEST)],
  ["total_thcv", pair("thcv", "thcva", ON_REQUEST)],
  ["total_cbdv", pair("cbdv", "cbdva", ON_REQUEST)],
  ["total_cannabinoids", { kind: "everything", decarboxylate: true, onRequest: false }],
  ["sum_of_cannabinoids", everything()],
  ["total_thc_dry", dry("total_thc")],
  ["total_thcs_dry", dry("total_thcs", ON_REQUEST)],
  ["total_cbd_dry", dry("total_cbd")],
  ["total_cannabinoids_dry", dry("total_cannabinoids", ON_REQUEST)],
  ["sum_of_cannabinoids_dry", dry("sum_of_cannabinoids", ON_REQUEST)],
  ["total_terpenes", everything()],
  ["total_pesticides", everything(ON_REQUEST)],
  ["total_solvents", everything(ON_REQUEST)],
]);

/**
 * Members that the usual method does not report on their own: pyrethrins are measured as I and II, and ocimene
 * as its two β forms. A group asks for these only from a lab that reports one of them.
 */
const MINOR_MEMBERS: ReadonlyMap<string, readonly string[]> = new Map([
  ["pyrethrins", ["cinerin_i", "cinerin_ii", "jasmolin_i", "jasmolin_ii"]],
  ["ocimene", ["alpha_ocimene"]],
]);

/** Isomers that a method separates without naming them. They stand for the members where none of those is reported. */
const PEAKS: ReadonlyMap<string, readonly string[]> = new Map([
  ["nerolidol", ["nerolidol_1", "nerolidol_2"]],
  ["ocimene", ["ocimene_1", "ocimene_2"]],
]);

/** What a group is made of, given the results that there are. Undefined for any other compound. */
export function membersInUse(
  { name, members }: Compound,
  results: ReadonlyMap<string, unknown>,
): readonly string[] | undefined {
  if (!members) return undefined;
  const isReported = (member: string) => results.has(member);
  const peaks = PEAKS.get(name);
  if (peaks?.some(isReported) && !members.some(isReported)) return peaks;
  const minors = MINOR_MEMBERS.get(name);
  return !minors || minors.some(isReported) ? members : members.filter((member) => !minors.includes(member));
}

/** The tetrahydrocannabinols beside Δ9-THC and THCA: isomers, homologs, their acids and acetates. */
export const OTHER_THCS = ["d8_thc", ...RARER_THCS, "thco", "d8_thco"];

export interface FormulaContext {
  catalog: Catalog;
  settings?: { total_thc_includes_d8: boolean };
  formats?: readonly ReportFormat[];
  /** To see what total THC would come to if it left no THC out. */
  countsEveryThc?: boolean;
}

/** Undefined for a compound that can only be measured. */
export function formulaOf(
  compound: Compound,
  { settings, formats, countsEveryThc }: FormulaContext,
  members = compound.members,
): Formula | undefined {
  if (members) return { kind: "parts", parts: members, decarboxylate: false, onRequest: false };
  if (compound.parts) {
    const factors = new Map(compound.parts.map(({ name, factor }) => [name, factor]));
    return { kind: "parts", parts: [...factors.keys()], factors, decarboxylate: false, onRequest: true };
  }
  const formula = compound.total ? TOTALS.get(compound.name) : undefined;
  if (compound.name !== "total_thc" || formula?.kind !== "parts") return formula;
  const hasD8 = formatOf("cannabinoids", formats).total_thc_includes_d8 ?? settings?.total_thc_includes_d8;
  const others = countsEveryThc ? OTHER_THCS : hasD8 ? ["d8_thc"] : [];
  return { ...formula, parts: [...formula.parts, ...others] };
}

/** Whether `part` goes into `total`, directly or through a group. Both are of one category. */
export function isPartOf(total: Compound, part: Compound, context: FormulaContext): boolean {
  const formula = formulaOf(total, context);
  if (!formula) return false;
  if (formula.kind === "everything") return !part.total;
  if (PEAKS.get(total.name)?.includes(part.name)) return true;
  return (formula.kind === "dry" ? [formula.wet] : [...formula.parts, ...(formula.ifTested ?? [])]).some(
    (name) => {
      const inner = context.catalog.find(name);
      return name === part.name || (inner !== undefined && isPartOf(inner, part, context));
    },
  );
}

/** What a part is multiplied by. */
export function factorOf(formula: Exclude<Formula, { kind: "dry" }>, part: Compound | undefined): string {
  const own = formula.kind === "parts" && part && formula.factors?.get(part.name);
  return own || (formula.decarboxylate && part?.acid ? DECARBOXYLATED : "1");
}

export function formulaText(formula: Formula, catalog: Catalog): string {
  const nameOf = (name: string) => catalog.find(name)?.displayName ?? name;
  if (formula.kind === "dry") return `${nameOf(formula.wet)} ÷ (1 − moisture ÷ 100)`;
  if (formula.kind === "everything") {
    return formula.decarboxylate
      ? `Neutral forms + ${DECARBOXYLATED} × acids`
      : "Sum of all quantified results";
  }
  const terms = formula.parts.map((name) => {
    const factor = factorOf(formula, catalog.find(name));
    return factor === "1" ? nameOf(name) : `${factor} × ${nameOf(name)}`;
  });
  return [...terms, ...(formula.ifTested ? ["every other THC tested"] : [])].join(" + ");
}
