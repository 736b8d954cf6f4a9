import type { Figure } from "../cells/amount.ts";
import { looksLikeResult } from "../cells/result.ts";
import { mayBeFactor } from "../figures/factors.ts";
import { filledTexts, type Row } from "../files/sheet.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { quote } from "../report.ts";
import { controlOf } from "../runs/controls.ts";
import { INSTRUMENT_HEADINGS, keysOf, SAMPLE_HEADINGS } from "./columns.ts";
import { startOf, statementsIn } from "./lines.ts";
import { type SampleLabel, sampleLabel } from "./reading.ts";

/** What lines such as `Sample ID: 26-114` say about the rows below them. */
export interface Titles {
  /** True if the row was such a line. Among rows that name their own sample, only a dilution counts. */
  take(row: Row, isNamed?: boolean): boolean;
  sample(): SampleLabel;
  /** Why the rows from here on may not be that sample's. */
  doubt?(): string | undefined;
  /** For a table that has no column of compounds. */
  readonly compound?: string | undefined;
  /** An instrument's dilution, multiplier or sample amount. */
  factors(): readonly Figure[];
}

const { sample, limsId, regulatorId, sampleName } = SAMPLE_HEADINGS;
const ID_KEYS = keysOf([sample, limsId, regulatorId].join()).filter((key) => key !== "id");
const NAME_KEYS = keysOf(sampleName).filter((key) => key !== "name");
const DILUTION_KEYS = keysOf(INSTRUMENT_HEADINGS.dilution);

export function createTitles(options: ReadOptions): Titles {
  let ids: string[] = [];
  let names: string[] = [];
  let label: SampleLabel | undefined;
  let doubt: string | undefined;
  let dilution: Figure[] = [];
  let isDilutionUsed = false;

  return {
    factors() {
      isDilutionUsed = true;
      return dilution;
    },
    sample() {
      label ??= ids.length > 0 ? sampleLabel(ids, names) : sampleLabel(names, []);
      return label;
    },
    doubt: () => doubt,
    take(row, isNamed) {
      const statements = statementsIn(row);
      const valuesOf = (keys: string[]) =>
        statements.flatMap(({ key, value }) => (keys.includes(key) ? value : []));
      const [factor] = valuesOf(DILUTION_KEYS);
      const [ownIds, ownNames]: [string[], string[]] = isNamed
        ? [[], []]
        : [valuesOf(ID_KEYS), valuesOf(NAME_KEYS)];
      const [, titled] = (!isNamed && RESULTS_FOR.exec(startOf(row))) || [];
      if (titled) ownIds.push(titled);
      const namesSample = ownIds.length + ownNames.length > 0;
      if (namesSample && label) {
        // Rows have been read under the last sample, so this line starts the next.
        [ids, names, label] = [[], [], undefined];
        if (isDilutionUsed) dilution = [];
      }
      if (namesSample) doubt = undefined;
      ids.push(...ownIds);
      names.push(...ownNames);
      if (factor) {
        dilution = mayBeFactor(factor) ? [{ cell: factor, column: "Dilution", units: "" }] : [];
        isDilutionUsed = false;
      }
      if (label && !isNamed && mayStartAnother(row, label) && !isSkipped(options, startOf(row)))
        doubt = `Row ${row.number} may start another sample. Write it as "Sample ID: …", or else skip ${quote(startOf(row))}.`;
      return namesSample || factor !== undefined;
    },
  };
}

const RESULTS_FOR = /^(?:results?|report) (?:for|of) sample #?(\S*\d\S*)$/i;
const AFTER_SAMPLE = /\bsample(?: (?:id|no\.?|number))?[ :#]+([^\s:#]*\d\S*)/i;

/** `Method Blank`, `Client sample 7`, or `A-2 Blue Dream` after the results of A-1. */
function mayStartAnother(row: Row, { ids }: SampleLabel): boolean {
  const texts = filledTexts(row);
  if (texts.some(looksLikeResult) && !texts[0]?.endsWith(":")) return false;
  if (controlOf(sampleLabel([startOf(row)], []))?.kind) return true;
  const line = texts.join(" ").toLowerCase();
  const own = ids.map((id) => id.toLowerCase());
  const shapes = own.filter((id) => /\d/.test(id)).map(shapeOf);
  const wordsIn = (text = "") => text.match(/[\p{L}\d](?:[^\s,;:()]*[\p{L}\d])?/gu) ?? [];
  return [
    ...wordsIn(AFTER_SAMPLE.exec(line)?.[1]),
    ...wordsIn(line).filter((word) => shapes.includes(shapeOf(word))),
  ].some((word) => !own.includes(word));
}

/** Bare numbers are alike only at the same length, or any page number would do. */
export const shapeOf = (id: string): string => id.replace(/\p{L}/u.test(id) ? /\d+/g : /\d/g, "0");
