import { type Row, textAt } from "../files/sheet.ts";
import { type Columns, type ROLE_HEADINGS, textIn } from "./columns.ts";
import type { SheetReading } from "./reading.ts";

const YES = /^(?:true|yes|y|x)$/i;
const NO = /^(?:false|no|n|0)$/i;
const STANDARD_TYPE =
  /^(?:istd|is|int(?:ernal|\.)? ?(?:standards?|std\.?)|surr(?:ogate)?|system monitoring compounds|qualifiers?(?: ions?)?)$/i;
/** ChemStation adds an I to a peak's type, as in `BB I`. */
const STANDARD_PEAK = /^(?:[a-z+*]{2,4}.{0,3} )?I$/i;

/** What a row's flags say that it is, where that is no result. */
export function roleIn(
  row: Row,
  found: Columns<keyof typeof ROLE_HEADINGS | "sampleType">,
): SheetReading["role"] {
  const rejected = textIn(row, found.isRejected);
  if (YES.test(rejected) || rejected === "1" || NO.test(textIn(row, found.isUsed))) return "rejected";
  const [flag, type] = [textIn(row, found.isStandard), textIn(row, found.peakType)];
  const isStandard =
    YES.test(flag) ||
    // Under "ISTD", a number is that of the standard which the compound uses.
    (flag === "1" && found.isStandard?.key !== "istd") ||
    [type, textIn(row, found.sampleType)].some((text) => STANDARD_TYPE.test(text)) ||
    STANDARD_PEAK.test(type) ||
    // PerkinElmer's mark, in a column without a heading.
    textAt(row, 0) === "|>";
  return isStandard ? "no analyte" : undefined;
}
