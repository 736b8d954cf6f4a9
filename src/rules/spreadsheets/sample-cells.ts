import { CLASSIFICATIONS, PRODUCTION_METHODS, SAMPLE_TYPES } from "../catalog/taxonomy.ts";
import { CLIENT_FIELDS, PURPOSES, type SampleField } from "../samples/fields.ts";
import { readDate, UNCLEAR_DATE } from "./cells/date.ts";
import { keyOf } from "./cells/heading.ts";
import { quote, refuse } from "./report.ts";

interface Named<Id = number> {
  readonly id: Id;
  readonly name: string;
}

const FIELDS: Partial<Record<string, SampleField>> = CLIENT_FIELDS;
const PURPOSE_NAMES = [
  ...Object.entries(PURPOSES).map(([id, name]) => ({ id, name })),
  { id: "r_and_d", name: "R&D" },
];
/** What a spreadsheet makes of a long id that is all digits. */
const ROUNDED_ID = /^\d(?:[.,]\d+)?E\+\d+$/i;

/** A cell of a list of samples, as an order's JSON has that field. */
export function readSampleCell(field: string, text: string, packages: readonly Named[]): unknown {
  if (field === "test_package_ids") return packageIds(text, packages);
  switch (FIELDS[field]?.kind) {
    case "type":
      return idOf(text, SAMPLE_TYPES, "sample type");
    case "production_method":
      return idOf(text, PRODUCTION_METHODS, "production method");
    case "classification":
      return idOf(text, CLASSIFICATIONS, "classification");
    case "purpose":
      return idOf(text, PURPOSE_NAMES, "purpose");
    case "size_unit":
      return text.toLowerCase();
    case "date":
      return readDate(text) ?? refuse(`${quote(text)} is no date, or could be two. ${UNCLEAR_DATE}`);
    default:
      return unrounded(text);
  }
}

export function unrounded(text: string): string {
  return ROUNDED_ID.test(text)
    ? refuse(`${quote(text)} has lost digits. Format the column as text, and type it again.`)
    : text;
}

/** A package's own name may hold a separator, so the whole cell is tried first. */
function packageIds(text: string, packages: readonly Named[]): number[] {
  const isOne = packages.some(({ name }) => keyOf(name) === keyOf(text));
  const names = isOne ? [text] : text.split(/[,;|]/).flatMap((part) => part.trim() || []);
  return names.map((name) => idOf(name, packages, "test package"));
}

function idOf<Id>(text: string, list: readonly Named<Id>[], what: string): Id {
  const key = keyOf(text);
  const [found, twin] = list.filter(({ id, name }) => keyOf(name) === key || String(id) === text);
  if (found && (!twin || twin.id === found.id)) return found.id;
  if (twin) refuse(`More than one ${what} is called ${quote(text)}. Write its id.`);
  const near = list.filter(({ name }) => keyOf(name).includes(key));
  const examples = (near.length > 0 ? near : list).slice(0, 3).map(({ name }) => quote(name));
  return refuse(
    `${quote(text)} is no ${what}.${examples.length > 0 ? ` Write one such as ${examples.join(" or ")}.` : ""}`,
  );
}
