import type { Warning } from "../results/lab-data.ts";
import { CLIENT_FIELDS } from "./fields.ts";

// Likely mistakes in what a person typed. They never block: the API answers them, and forms show them as one types.

/** In the order in which they happen. */
export const SAMPLE_DATES = [
  "production_date",
  "date_samples_collected",
  "date_received",
  "due_date",
] as const;

type SampleDates = Partial<Record<(typeof SAMPLE_DATES)[number], string | null>>;

/** Older than any sample, and later than a year typed with two digits. */
const EARLIEST_DAY = "2000-01-01";
const MOST_YEARS_UNTIL_DUE = 3;

export function entryWarning(code: string, field: string, message: string): Warning {
  return { code, message, error_category: null, error_field: field };
}

export function dateWarnings(dates: SampleDates, today: string): Warning[] {
  const lastDueDay = `${Number(today.slice(0, 4)) + MOST_YEARS_UNTIL_DUE}${today.slice(4)}`;
  const warnings: Warning[] = [];
  let before: { label: string; day: string } | undefined;
  for (const name of SAMPLE_DATES) {
    const day = dates[name];
    if (!day) continue;
    const { label } = CLIENT_FIELDS[name];
    const warn = (code: string, fault: string) =>
      warnings.push(entryWarning(code, name, `${label} on ${day}${fault}`));
    if (day < EARLIEST_DAY || day > lastDueDay) warn("implausible_date", "? Check the year.");
    else if (day > today && name !== "due_date") warn("implausible_date", ", which is in the future.");
    else {
      if (before && day < before.day)
        warn("dates_out_of_order", `, before it was ${before.label.toLowerCase()} on ${before.day}.`);
      before = { label, day };
    }
  }
  return warnings;
}

export function noTestsWarning(): Warning {
  return entryWarning("no_tests", "test_package_ids", "No tests are ordered for this sample.");
}

export function sameTagWarning(tag: string, otherSample: string): Warning {
  const message = `${otherSample} has the regulator's id ${tag} too.`;
  return entryWarning("duplicate_regulator_id", "regulator_sample_id", message);
}

export interface NamedClient {
  name?: string | null | undefined;
  license_number?: string | null | undefined;
}

const IDENTIFYING = { name: "name", license_number: "license" } as const;

/** A name or license without its case and punctuation. */
export function comparable(text: string | null | undefined): string {
  return (text ?? "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

const NO_LICENSE = /^\W*(?:pending|applied|tb[ad]|n\/a|none)\b|^(\w)(?:\W?\1){3,}$/i;
/** Oklahoma's may be all letters. */
const LICENSE = /[1-9]|^(?!(.)\1{3})[a-z]{4}(?:-\w{4}){2}$/i;

/** A license as it is compared. Empty for "N/A", "Pending" or "0000", which many clients have and which tell none apart. */
export function licenseKey(text: string | null | undefined): string {
  return text && LICENSE.test(text.trim()) && !NO_LICENSE.test(text) ? comparable(text) : "";
}

/** Remembers clients, and warns of one with the name or license of another, whatever its case and punctuation. */
export function clientRegister(known: readonly NamedClient[]): {
  add(client: NamedClient): void;
  warningsFor(client: NamedClient): Warning[];
} {
  const names = new Map<string, string>();
  const keysOf = (client: NamedClient) =>
    (["name", "license_number"] as const).flatMap((field) => {
      const text = field === "name" ? comparable(client.name) : licenseKey(client.license_number);
      return text ? { field, key: `${field} ${text}` } : [];
    });
  function add(client: NamedClient): void {
    for (const { key } of keysOf(client)) names.set(key, client.name ?? "");
  }
  known.forEach(add);
  return {
    add,
    warningsFor: (client) =>
      keysOf(client)
        .filter(({ key }) => names.has(key))
        .map(({ field, key }) =>
          entryWarning(
            "duplicate_client",
            field,
            `The client “${names.get(key)}” has this ${IDENTIFYING[field]} too.`,
          ),
        ),
  };
}
