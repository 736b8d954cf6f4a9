import { z } from "zod";
import { CATEGORY_NAMES, type CategoryName } from "../catalog/category-names.ts";
import { verdictOf } from "./assays.ts";
import { COMPOUND_KEYS } from "./compound-keys.ts";
import {
  type CategoryResult,
  type CompoundResult,
  type Results,
  type Status,
  statusSchema,
} from "./lab-data.ts";
import type { Scalar } from "./read-values.ts";
import { inKeyOrder } from "./read-values.ts";
import { COMPLETED, FAILED } from "./statuses.ts";

const scalar = z.union([z.string(), z.number(), z.boolean()]).nullable();

const sideSchema = z
  .object({ text: z.string().nullable(), units: z.string().nullable(), status: statusSchema })
  .nullable();

export const differenceSchema = z
  .object({
    category: z.enum(CATEGORY_NAMES).nullable().describe("Null for the sample as a whole"),
    name: z.string().nullable().describe("A compound or total; null for the category and its info fields"),
    display_name: z.string().nullable(),
    change: z.enum(["added", "removed", "changed"]),
    from: sideSchema.describe("As printed before; null if it was not there"),
    to: sideSchema.describe("As printed after; null if it is no longer there"),
    fields: z
      .array(z.object({ field: z.string(), from: scalar, to: scalar }))
      .describe("Each key that differs"),
  })
  .meta({ id: "Difference" });

type Difference = z.infer<typeof differenceSchema>;

interface ChangedVerdict {
  category: CategoryName | null;
  display_name: string | null;
  from: Status | null;
  to: Status | null;
}

/** A sample, category or row, reduced to what is compared. */
interface Side {
  shown: NonNullable<Difference["from"]>;
  fields: Record<string, Scalar | null | undefined>;
}

/** What differs between two sets of results: the sample first, then each category followed by its rows. */
export function compareResults(from: Results | null, to: Results | null): Difference[] {
  const whole = { name: null, display_name: null };
  return [
    ...difference({ category: null, ...whole }, from && summary(from.status), to && summary(to.status)),
    ...CATEGORY_NAMES.flatMap((category) => {
      const before = from?.categories[category];
      const after = to?.categories[category];
      const [rowsBefore, rowsAfter] = [rowsOf(before), rowsOf(after)];
      return [
        ...difference({ category, ...whole }, categorySide(before), categorySide(after)),
        ...[...new Map([...rowsBefore, ...rowsAfter]).values()].flatMap(({ name, display_name }) =>
          difference(
            { category, name, display_name },
            rowSide(rowsBefore.get(name)),
            rowSide(rowsAfter.get(name)),
          ),
        ),
      ];
    }),
  ];
}

/** The verdicts that a replacement certificate must point out. A row that merely comes or goes is one only if it fails. */
export function changedVerdicts(from: Results | null, to: Results | null): ChangedVerdict[] {
  return compareResults(from, to).flatMap(({ category, display_name, ...sides }) => {
    const [before, after] = [sides.from?.status ?? null, sides.to?.status ?? null];
    const cameOrWent = before === null || after === null;
    const worthNoting =
      display_name === null ? (before ?? after) !== COMPLETED : (before ?? after) === FAILED;
    return before === after || (cameOrWent && !worthNoting)
      ? []
      : { category, display_name, from: before, to: after };
  });
}

/** Whether later results say all that the earlier did. A sample that had no verdict may have gained one. */
export function keepsAllOf(earlier: Results, later: Results): boolean {
  return compareResults(earlier, later).every(({ category, fields }) => {
    if (category === null) return earlier.status === COMPLETED;
    if (category !== "general") return !earlier.categories[category];
    return fields.every(({ field, from }) => from === null && !field.includes("amended"));
  });
}

function difference(
  subject: Pick<Difference, "category" | "name" | "display_name">,
  from: Side | null,
  to: Side | null,
): Difference[] {
  const fields = Object.keys({ ...from?.fields, ...to?.fields })
    .map((field) => ({ field, from: from?.fields[field] ?? null, to: to?.fields[field] ?? null }))
    .filter((field) => field.from !== field.to);
  if (fields.length === 0) return [];
  const change = from && to ? "changed" : to ? "added" : "removed";
  return [{ ...subject, change, from: from?.shown ?? null, to: to?.shown ?? null, fields }];
}

function summary(status: Status, fields: Side["fields"] = {}): Side {
  return { shown: { text: null, units: null, status }, fields: { status, ...fields } };
}

function categorySide(category: CategoryResult | undefined): Side | null {
  if (!category) return null;
  const info = Object.entries(category.info_fields).map(([key, value]) => [`info_fields.${key}`, value]);
  return summary(verdictOf(category), Object.fromEntries(info));
}

function rowSide(row: CompoundResult | undefined): Side | null {
  if (!row) return null;
  const { text, units } = row.dry_report ?? row.report;
  return {
    shown: { text, units, status: row.status },
    fields: {
      ...Object.fromEntries(Object.entries(row).filter(([key]) => COMPOUND_KEYS.has(key))),
      status: row.status,
      "report.text": row.report.text,
      "dry_report.text": row.dry_report?.text,
      "report.units": units,
      "secondary_report.text": row.secondary_report?.text,
      "per_unit.text": row.per_unit?.text,
      "per_serving.text": row.per_serving?.text,
      "per_container.text": row.per_container?.text,
    },
  };
}

function rowsOf(category: CategoryResult | undefined): Map<string, CompoundResult> {
  return new Map([...(category?.compounds ?? []), ...(category?.totals ?? [])].map((row) => [row.name, row]));
}

/** Keys that hold wording and citations rather than measurements. */
const WORDING = new Set([
  "text",
  "overridden_limits",
  "sample_counts",
  "limit_sets",
  "report_formats",
  "status_reasons",
]);

/** Whether judging again left every figure, limit and verdict as it was. */
export function sameFigures(earlier: Results, later: Results): boolean {
  const figures = (results: Results) =>
    JSON.stringify(results, (key, value) => (WORDING.has(key) ? undefined : inKeyOrder(value)));
  return figures(earlier) === figures(later);
}
