import { parseTimestamp } from "../../dates.ts";
import { type DateOrder, dateReader, UNCLEAR_DATE } from "../cells/date.ts";
import { attempt, emptyReport, type Place, quote, refuse } from "../report.ts";
import { readSampleCell } from "../sample-cells.ts";
import { type Detail, FIELD_HEADINGS, type HistoryColumns } from "./header.ts";
import { type Remark, remarksIn } from "./remarks.ts";

/** What a sample's rows say of it, as printed. */
export interface Entry {
  index: number;
  id: string;
  place: Place;
  rows: number;
  details: Partial<Record<Detail, string>>;
  /** One text for each day, since assays may have been reported apart. */
  published: Map<string, string>;
  /** The first reason that its rows cannot be trusted. */
  fault?: Remark;
}

/** A sample of a former system, without its results. */
export interface PastSample extends Pick<Entry, "index" | "id" | "place"> {
  /** With its number in the former system, which only tells namesakes apart. */
  client: { name: string; license: string; number?: string | undefined };
  /** As an order's JSON has them, and not yet checked against its schema. */
  fields: Record<string, unknown>;
  /** The last day on which it was published, or that moment as a timestamp. */
  published: string;
  /** The file that its row names. */
  certificate?: string | undefined;
  remarks: Remark[];
}

const DATES = ["date_received", "production_date", "date_samples_collected"] as const;
/** What an export puts before text that a spreadsheet could take for a formula. */
const FORMULA_GUARD = /(^|;)'(?=\s*"*[=+\-@])/g;

const NOT_HELD = /^(?:false|no?|0|-*)$/i;

const unguarded = (text = ""): string => text.replace(FORMULA_GUARD, "$1");

export function describeSamples(
  entries: readonly Entry[],
  columns: HistoryColumns,
  order?: DateOrder,
): PastSample[] {
  // One system wrote all the dates, so any of them can show which part comes first.
  const printed = entries.flatMap(({ details, published }) => [
    ...published.values(),
    ...DATES.flatMap((name) => details[name] ?? []),
  ]);
  const readDate = dateReader([...new Set(printed)], order);
  const dayOf = (text: string) =>
    readDate(text) ?? refuse(`${quote(text)} is no date, or could be two. ${UNCLEAR_DATE}`);
  return entries.map(({ index, id, place, details, published, fault }) => {
    const report = emptyReport();
    const inColumn = <T>(name: keyof HistoryColumns, read: () => T) =>
      attempt(report, { ...place, column: columns[name]?.printed }, read);
    const readField = (name: string, text: string) =>
      DATES.some((date) => date === name) ? dayOf(text) : readSampleCell(name, unguarded(text), []);

    const fields: PastSample["fields"] = { name: id };
    for (const name of Object.keys(FIELD_HEADINGS) as Detail[]) {
      const text = details[name];
      if (text) fields[name] = inColumn(name, () => readField(name, text));
      else if (name === "type_id") inColumn(name, () => refuse("The type is missing."));
    }
    inColumn("id", () => readField("id", id));
    inColumn("license", () => readField("license", details.license ?? ""));
    if (!NOT_HELD.test(details.held ?? ""))
      inColumn("held", () =>
        refuse("It is held from its client, who would see it at once. Release it first."),
      );
    const lastPublished = inColumn("published", () => {
      const dates = [...published.values()].map((text) => parseTimestamp(text) ?? dayOf(text));
      return dates.sort().at(-1) ?? refuse("The date is missing.");
    });
    return {
      index,
      id: unguarded(id),
      place,
      client: {
        name: unguarded(details.client),
        license: unguarded(details.license),
        number: details.clientNumber,
      },
      fields,
      published: lastPublished ?? "",
      certificate: details.certificate,
      remarks: [...(fault ? [fault] : []), ...remarksIn(report)],
    };
  });
}
