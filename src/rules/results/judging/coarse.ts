import { multiply } from "../fraction.ts";
import type { Report } from "../lab-data.ts";
import type { Entry } from "../reading/read-entry.ts";
import type { View } from "../reading/scale.ts";
import type { Remarks } from "../remarks.ts";
import type { Amount } from "./amount.ts";
import { rowOnBasis } from "./dry-basis.ts";
import { isOneRoundedDigit } from "./report.ts";
import type { Row, RowSettings } from "./row.ts";

/**
 * As `rowOnBasis`, but with three significant figures where the category's default digits would leave one rounded
 * digit. Metals default to whole numbers, which suits ppb; in ppm it would print 0.55 as 1.
 */
export function legibleRowOf(
  entry: Entry,
  amount: Amount,
  settings: RowSettings,
  inPortions: boolean,
  remarks?: Remarks,
): Row {
  const row = rowOnBasis(entry, amount, settings, inPortions);
  const { scale, precision, digitsSuit } = settings;
  const { value } = amount;
  if (!digitsSuit || !value) return row;

  const { name, display_name, report, secondary_report } = row.result;
  const isCoarse = (view: View | undefined, shown: Report | undefined) =>
    view && shown && view.units !== digitsSuit && isOneRoundedDigit(shown.text, multiply(value, view.ratio));
  if (isCoarse(scale.report, report)) {
    const message = `${display_name} rounds to ${report.text} ${report.units}, so it prints with three significant figures. Set the assay's digits to choose.`;
    remarks?.aboutCompound(name).warn("coarse_rounding", "digits", message);
  } else if (!isCoarse(scale.secondary, secondary_report)) return row;
  return rowOnBasis(entry, amount, { ...settings, precision: { ...precision, refine: true } }, inPortions);
}
