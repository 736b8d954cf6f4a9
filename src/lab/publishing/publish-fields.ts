import { z } from "zod";
import { commaSeparated } from "../../platform/forms/scalars.ts";
import { clearable, longText } from "../../platform/forms/text.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { ASSAY_CATEGORIES } from "../../rules/catalog/category-names.ts";
import { saysSomething } from "../../rules/results/words.ts";
import { labProfile } from "../accounts/profile.ts";
import { readPublicationDate } from "../submissions/publication-date.ts";
import { refusalOf } from "../submissions/refuse-faults.ts";

/** One with nothing to see in it is no reason. */
export const optionalReason = clearable(
  longText.trim().overwrite((text) => (saysSomething(text) ? text : "")),
);

export const publishedOn = z
  .string()
  .describe("A date in the lab's time zone, or an RFC 3339 timestamp; now by default")
  .optional();

/** Null for now. */
export function publicationMoment(lab: LabRow, sent: string | undefined): string | null {
  const { moment, faults } = readPublicationDate(sent, labProfile(lab).time_zone);
  if (faults.length > 0) throw refusalOf(faults);
  return moment;
}

export const assayList = commaSeparated(
  z.enum(ASSAY_CATEGORIES, "Name assays, such as cannabinoids,metals."),
);

/** What every way of publishing takes. */
export const reasonFields = {
  reason: optionalReason
    .describe("Why this version is issued. Printed on it and on its public page")
    .optional(),
  override_reason: optionalReason
    .describe(
      "Why it is published in spite of its open checks. Kept in the audit trail; the checks that doubt a Pass are printed",
    )
    .optional(),
};

export interface Reasons {
  reason?: string | null | undefined;
  override_reason?: string | null | undefined;
}
