import { absolute, compare, decimal, multiply, ONE, subtract, ZERO } from "../fraction.ts";
import { type Amount, isQuantified } from "../judging/amount.ts";
import type { Entry } from "../reading/read-entry.ts";
import type { Scale } from "../reading/scale.ts";
import { listed, type Remarks } from "../remarks.ts";
import { toDecimal } from "../rounding.ts";
import { roundingOf } from "./sum.ts";
import type { Total } from "./totals.ts";

/** Measurement error can take a pure isolate a little past the whole, but no further than this. */
const MOST_OF_THE_WHOLE = decimal("1.05");

/** Warns where a computed total is based on incomplete parts, and refuses one that is impossible. */
export function checkComputedTotal(total: Total, scale: Scale, remarks: Remarks, drying = ONE): void {
  const { compound, amount, parts, untested } = total;
  const lacking = [
    ...(["total_thc", "total_thcs"].includes(compound.name) || compound.members || compound.parts
      ? untested
      : []),
    ...parts
      .filter((part) => !part.amount.most && part.amount.state !== "below_loq")
      .map((part) => part.compound),
  ];
  if (amount.state !== "unknown" && lacking.length > 0) {
    const names = listed(lacking.map(({ displayName }) => displayName));
    const message = `${compound.displayName} is worked out with no number for ${names}, and may be too low.`;
    remarks.warn("incomplete_total", compound.name, message);
  }
  const { ceiling } = scale;
  const value = amount.value && multiply(amount.value, drying);
  // A lab's own sum may weigh its parts by potency, and so exceed the whole.
  if (compound.parts || !value || !ceiling || compare(value, ceiling.value) < 0) return;
  const [basis, causes] =
    drying === ONE ? ["", "its parts"] : [" of dry weight", "its parts and the moisture"];
  const comesTo = `${compound.displayName} comes to ${toDecimal(value, 4)} ${scale.input}${basis}`;
  if (compare(value, multiply(ceiling.value, MOST_OF_THE_WHOLE)) > 0) {
    remarks.fault(
      "invalid_data",
      compound.name,
      `${comesTo}, which is more than ${ceiling.name}. Check ${causes}.`,
    );
  } else
    remarks.warn("total_above_whole", compound.name, `${comesTo}, which is at or above ${ceiling.name}.`);
}

/** Warns where the lab's own figure for a total is not what its parts come to. */
export function checkDeclaredTotal(
  entry: Entry,
  declared: Amount,
  total: Total,
  hidesFailure: boolean,
  scale: Scale,
  remarks: Remarks,
): void {
  if (!hidesFailure && !disagrees(entry, declared, total.amount)) return;
  const { value, least } = total.amount;
  const figure = `${value ? "" : "at least "}${toDecimal(value ?? least ?? ZERO, 4)} ${scale.input}`;
  const failing = hidesFailure ? ", which would fail" : "";
  const message = `${entry.compound.displayName} stands as submitted, but its parts come to ${figure}${failing}.`;
  remarks.warn("total_mismatch", entry.compound.name, message);
}

function disagrees({ figures }: Entry, declared: Amount, computed: Amount): boolean {
  if (!isQuantified(declared)) {
    const most = figures.loq ?? declared.most;
    return isQuantified(computed) && most !== null && compare(computed.value, most) > 0;
  }
  const { value } = declared;
  const { least, most } = computed;
  const nearest =
    least && compare(value, least) < 0 ? least : most && compare(value, most) > 0 ? most : value;
  return compare(absolute(subtract(value, nearest)), roundingOf(value)) > 0;
}
