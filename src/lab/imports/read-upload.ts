import iconv from "iconv-lite";
import { z } from "zod";
import type { Scope } from "../../platform/actor.ts";
import { invalidFields, tooLarge } from "../../platform/api-error.ts";
import { jsonField } from "../../platform/forms/json.ts";
import { boolean } from "../../platform/forms/scalars.ts";
import { shortText } from "../../platform/forms/text.ts";
import type { Upload } from "../../platform/http/request/multipart.ts";
import type { Services } from "../../platform/services.ts";
import { ASSAY_CATEGORIES } from "../../rules/catalog/category-names.ts";
import { DATE_ORDERS } from "../../rules/spreadsheets/cells/date.ts";
import { DECIMAL_MARKS } from "../../rules/spreadsheets/cells/number.ts";
import { findMeasure } from "../../rules/spreadsheets/cells/unit.ts";
import { MAX_FILE_BYTES, tooLarge as overCap } from "../../rules/spreadsheets/files/caps.ts";
import { HIDDEN_CHOICES, type ReadOptions } from "../../rules/spreadsheets/options.ts";
import {
  nominalDilutionSchema,
  profileSettingsSchema,
  wordsSchema,
} from "../../rules/spreadsheets/profile.ts";
import { readCatalog } from "../reference/live-catalog.ts";
import { aliasesFor, MAX_ALIASES } from "./aliases.ts";
import { profilesFor } from "./profiles.ts";
import type { ReaderAnswer, ReaderKind } from "./reader-process.ts";
import { runReader } from "./readers.ts";

/** What an analyst can say about any file. */
export const readingFields = {
  category: z
    .enum(ASSAY_CATEGORIES, `Use one of ${ASSAY_CATEGORIES.join(", ")}.`)
    .describe("For rows that state none and whose compound it has; rows that state another are left out")
    .optional(),
  units: shortText
    .refine((units) => findMeasure(units) !== undefined, "Use a unit such as %, mg/g, ppm, ppb or ug/mL.")
    .describe("For figures that state none; with a preparation, the unit in the vial")
    .optional(),
  decimal_mark: z
    .enum(DECIMAL_MARKS, "Use point or comma.")
    .describe("Settles figures such as 1,234")
    .optional(),
  encoding: shortText
    .refine(iconv.encodingExists, "Use an encoding such as utf-8, utf-16le or windows-1252.")
    .describe("Of a text file, in place of the detected one")
    .optional(),
  aliases: jsonField(
    z
      .record(shortText, shortText)
      .refine((aliases) => Object.keys(aliases).length <= MAX_ALIASES, `Give at most ${MAX_ALIASES}.`),
    "For this file alone: printed names, each with the name of the compound that it means",
  ).optional(),
  skip: jsonField(
    z.array(shortText).max(1000),
    "Samples, data files, wells, analytes, columns, titles, sheets and files to leave out",
  ).optional(),
  hidden: z
    .enum(HIDDEN_CHOICES, "Use read or skip.")
    .describe("What to do with a workbook's hidden and filtered rows and columns")
    .optional(),
};

/** What an analyst can say about a file of results besides. */
export const resultFields = {
  sample: shortText
    .describe("Read only this sample, or name the sample of a file that names none")
    .optional(),
  final_concentrations: boolean
    .describe("An instrument's figures are already those of the product. False says that they are the vial's")
    .optional(),
  nominal_dilution: nominalDilutionSchema.optional(),
  date_order: z
    .enum(DATE_ORDERS, "Use month_first or day_first.")
    .describe("Settles dates such as 03/04/2026, where no other in their column does")
    .optional(),
  words: jsonField(wordsSchema, "The lab's own words for a result, each with one such as `<LOQ`").optional(),
  prefer: jsonField(
    z.array(shortText).max(200),
    "The masses and modes to read where an element has several, such as `He` or `111 Cd`",
  ).optional(),
  profile: shortText
    .describe("The name of a saved profile. Without it, one is looked for by its headings")
    .optional(),
  profile_settings: jsonField(
    profileSettingsSchema,
    "A profile for this request alone, in place of any saved one",
  ).optional(),
};

type ReadingForm = z.output<z.ZodObject<typeof readingFields & typeof resultFields>> &
  Pick<ReadOptions, "controls" | "knownSamples" | "worksheet">;

/** Reads an upload in a process of its own, so that a big file keeps no other request waiting. */
export async function readUpload<Kind extends ReaderKind>(
  services: Services,
  scope: Scope,
  kind: Kind,
  { file, preparation }: { file: Upload | readonly Upload[]; preparation?: Upload | undefined },
  form: ReadingForm,
  deadline?: number,
): Promise<ReaderAnswer<Kind>> {
  const uploads = [file].flat();
  const size = uploads.reduce((sum, upload) => sum + upload.size, 0);
  if (Math.max(size, preparation?.size ?? 0) > MAX_FILE_BYTES) throw tooLarge(overCap("bytes").message);
  const catalog = await readCatalog(services.database.read, scope.labId);
  const unknown = Object.values(form.aliases ?? {}).find((name) => !catalog.find(name));
  if (unknown !== undefined)
    throw invalidFields({
      aliases: [`"${unknown}" is no compound. Choose a name from the list of compounds.`],
    });

  const options = {
    category: form.category,
    units: form.units,
    sample: form.sample || undefined,
    finalConcentrations: form.final_concentrations,
    nominalDilution: form.nominal_dilution,
    decimalMark: form.decimal_mark,
    dateOrder: form.date_order,
    words: form.words,
    aliases: await aliasesFor(services.database.read, scope, form.aliases),
    skip: form.skip,
    encoding: form.encoding,
    hidden: form.hidden,
    prefer: form.prefer,
    worksheet: form.worksheet,
    controls: form.controls,
    knownSamples: form.knownSamples,
    ...((kind === "results" || kind === "history") &&
      (await profilesFor(services.database.read, scope, form))),
  };
  const addedCompounds = catalog.added;
  const job = { kind, files: uploads as [Upload, ...Upload[]], preparation, options, addedCompounds };
  return runReader(job, scope.labId, deadline);
}
