import { z } from "zod";
import type { FieldErrors } from "../../../platform/api-error.ts";
import { fromJson, toFlag, toJson } from "../../../platform/database/json.ts";
import { jsonField, namedJsonField } from "../../../platform/forms/json.ts";
import { refuseErrors } from "../../../platform/forms/read-fields.ts";
import { boolean } from "../../../platform/forms/scalars.ts";
import { clearable, filled, shortText, textUpTo } from "../../../platform/forms/text.ts";
import { defineRecord } from "../../../platform/records/define-record.ts";
import type { Catalog } from "../../../rules/catalog/compound.ts";
import { quote } from "../../../rules/results/remarks.ts";
import { faultsInFormats } from "../../../rules/results/report-format.ts";
import { assayFormatsSchema, type ReportFormat } from "../../../rules/results/report-format-schema.ts";
import { noteRulesChanged } from "../../accounts/labs.ts";
import { readCatalog } from "../../reference/live-catalog.ts";

const MOST_HEADLINES = 8;

/** What a format does to a certificate. */
export const formatFields = {
  heading: clearable(textUpTo(48).trim().regex(/^.*$/, "Use one line.")).describe(
    "Printed at the top right of every page",
  ),
  statement: clearable(textUpTo(1000).trim()).describe("The lab's attestation"),
  assays: namedJsonField(
    "assays",
    assayFormatsSchema,
    "By assay: what a submission may leave out, and the basis",
  ),
  headline: jsonField(
    z.array(shortText).max(MOST_HEADLINES, `Name at most ${MOST_HEADLINES}.`),
    "The compounds and totals of page one. If empty, the usual ones",
  ),
};

export type FormatFields = Pick<ReportFormat, keyof typeof formatFields>;

export const BLANK_FORMAT: FormatFields = { heading: null, statement: null, assays: {}, headline: [] };

/** Refuses what does not fit its assay, and gives the headline by the catalog's own names. */
export function checkFormat<Fields extends FormatFields>(fields: Fields, catalog: Catalog): Fields {
  const errors: FieldErrors = {};
  for (const [path, message] of faultsInFormats(fields.assays)) errors[`assays.${path}`] = [message];
  const names = fields.headline.map((name, at) => {
    const found = catalog.find(name);
    if (!found) errors[`headline.${at}`] = [`${quote(name)} is no compound or total.`];
    return found?.name ?? name;
  });
  refuseErrors(errors);
  return {
    ...fields,
    heading: fields.heading || null,
    statement: fields.statement || null,
    headline: [...new Set(names)],
  };
}

export const reportFormats = defineRecord({
  table: "report_formats",
  noun: "report format",
  tag: "Test packages",
  permission: "settings.manage",
  routes: ["list", "create", "get", "edit"],
  notes: {
    edit: "A change makes a new version, which applies from the next submission. Results keep the version that they were judged by.",
  },
  fields: {
    name: filled(shortText),
    ...formatFields,
    archived: boolean.describe("The console no longer offers it. Packages that have it keep it"),
  },
  defaults: { ...BLANK_FORMAT, archived: false },
  shown: { version: z.int() },
  fromRow: (row) => ({
    ...row,
    assays: fromJson(row.assays),
    headline: fromJson(row.headline),
    archived: row.archived === 1,
  }),
  toRow({ archived, ...fields }, _now, before) {
    const columns = { ...fields, assays: toJson(fields.assays), headline: toJson(fields.headline) };
    const cited = Object.keys(columns) as (keyof typeof columns)[];
    const isNew = cited.some((name) => columns[name] !== before?.[name]);
    return { ...columns, archived: toFlag(archived), version: (before?.version ?? 0) + Number(isNew) };
  },
  check: async (fields, { change }) => checkFormat(fields, await readCatalog(change.db, change.labId)),
  edited: noteRulesChanged,
  details: ({ version }) => ({ version }),
});
