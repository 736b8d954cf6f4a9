import type { AssayCategory } from "../catalog/category-names.ts";
import { TEST_TYPES } from "../catalog/test-types.ts";
import type { Unit } from "../catalog/units.ts";
import { type ControlKind, KINDS, type Measure } from "./kinds.ts";

/** What a method asks of one kind of control. Figures are decimal text, and bounds are in percent. */
export interface QcRule {
  kind: ControlKind;
  /** Gives these compounds bounds of their own. Without it, the rule is for all the others. */
  compounds?: string[];
  low?: string;
  high?: string;
  max_rpd?: string;
  /** A figure on a bound fails. */
  strict?: boolean;
  /** One control for each so many samples. */
  every?: number;
  /** The amount added, in the method's units, for a control that does not say. */
  expected?: string;
  /** A spike is not judged where its parent holds more than this many times the amount added. */
  max_parent_ratio?: string;
}

/** A compound's range in the product, at the nominal preparation and in the method's units. */
export interface Analyte {
  name: string;
  lod?: string;
  loq?: string;
  max?: string;
  uncertainty_percent?: string;
}

export interface NominalPreparation {
  mass_g: string;
  volume_ml: string;
  dilution: string;
}

export const WORKSHEET_KINDS = ["preparation", "moisture", "plate_count", "direct"] as const;

export type WorksheetKind = (typeof WORKSHEET_KINDS)[number];

/** The colonies on a plate that can be counted, both bounds included. */
export interface CountableRange {
  low: number;
  high: number;
}

/** All that one version of a method says. */
export interface MethodDefinition {
  name: string;
  max_samples: number;
  rules: QcRule[];
  units: Unit | null;
  analytes: Analyte[];
  preparation: NominalPreparation | null;
  /** Absent or null for what is usual, as is the range. */
  worksheet?: WorksheetKind | null | undefined;
  countable_range?: CountableRange | null | undefined;
}

type RuleKeys = Record<"needed" | "allowed", (keyof QcRule)[]>;

const RULE_KEYS: Record<Measure, RuleKeys> = {
  amount: { needed: [], allowed: ["strict"] },
  recovery: { needed: ["low", "high"], allowed: ["strict", "expected"] },
  rpd: { needed: ["max_rpd"], allowed: ["strict"] },
  detection: { needed: [], allowed: [] },
};

/** The keys that a rule needs, and those that it may have besides `kind`, `compounds` and `every`. */
export function ruleKeys(kind: ControlKind): RuleKeys {
  const { needed, allowed } = RULE_KEYS[KINDS[kind].measure];
  return { needed, allowed: kind === "spike" ? [...allowed, "max_parent_ratio"] : allowed };
}

/** The rule that names the compound, or else the kind's general one. */
export function ruleFor(rules: readonly QcRule[], kind: ControlKind, compound: string): QcRule | undefined {
  return (
    rules.find((rule) => rule.kind === kind && rule.compounds?.includes(compound)) ??
    rules.find((rule) => rule.kind === kind && !rule.compounds)
  );
}

/** How many controls of each kind a batch of this size needs. */
export function requiredControls(rules: readonly QcRule[], sampleCount: number): Map<ControlKind, number> {
  const required = new Map<ControlKind, number>();
  for (const { kind, every } of rules) {
    required.set(kind, Math.max(required.get(kind) ?? 1, every ? Math.ceil(sampleCount / every) : 1));
  }
  return required;
}

/** The most samples for each control of this kind. Infinity where the rules do not say. */
export function intervalOf(rules: readonly QcRule[], kind: ControlKind): number {
  return Math.min(...rules.map((rule) => (rule.kind === kind && rule.every) || Infinity));
}

export function categoryOfTest(testTypeId: number): AssayCategory {
  const type = TEST_TYPES.find(({ id }) => id === testTypeId);
  if (!type) throw new RangeError(`No test type has the id ${testTypeId}`);
  return type.category;
}

/** Whether a batch normally has several controls of this kind, so that a further one is not a rerun. */
export function recurs(rules: readonly QcRule[], kind: ControlKind): boolean {
  return kind === "ccv" || rules.some((rule) => rule.kind === kind && rule.every !== undefined);
}
