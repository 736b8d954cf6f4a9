import { decimal, multiply } from "../results/fraction.ts";
import { toEcho } from "../results/rounding.ts";
import { readNumber } from "../spreadsheets/cells/number.ts";
import { quote, Unreadable } from "../spreadsheets/report.ts";

/** What Mettler, Sartorius, A&D and Ohaus balances print in place of a weight that can be used. */
const REFUSALS: readonly (readonly [line: RegExp, cause: string])[] = [
  [/^OL,|^S [+-]$|(?:over|under) ?load|^[+-]9{8}$/i, "The balance is out of its range. Weigh again."],
  // A Sartorius leaves the unit blank until it has settled.
  [/^US,|^S [DI]\b|\?|^(?:[NG] [+-] ?|[+-] )[\d.,]+$/i, "The balance had not settled. Weigh again."],
  [/^Stat\b/i, "The balance sent a status and no weight. Weigh again."],
  [/^P?T\d?[ ,]|\d.* P?T$/i, "This is the balance's tare. Weigh again."],
];

const WEIGHT = /^(?:ST,|S S |[NG] ?)?\+? ?0*([\d.,]+) ?([a-z]+)?(?: (?:NET|[NG]))?$/i;
const GRAMS = new Map(Object.entries({ mg: "0.001", kg: "1000" }));

/** Grams, from what a person types or from a balance's own line. */
export function readWeight(typed: string): string {
  const line = typed.trim().replace(/\s+/g, " ");
  const refusal = REFUSALS.find(([pattern]) => pattern.test(line));
  if (refusal) throw new Unreadable(refusal[1]);
  if (/- ?[\d.]/.test(line))
    throw new Unreadable("A weight cannot be negative. Tare the balance and weigh again.");
  const [, digits = "", units = "g"] = WEIGHT.exec(line) ?? [];
  // With its leading zero, 0,502 cannot be taken for thousands.
  const number = readNumber(digits.replace(/^[.,]/, "0$&"), { style: "point", stated: false });
  if (!digits || !number) throw new Unreadable(`${quote(line)} is not a weight. Give grams, such as 0.502.`);
  if (units.toLowerCase() === "g") return number.text;
  const grams = GRAMS.get(units.toLowerCase());
  if (!grams) throw new Unreadable(`The weight is in ${units}. Set the balance to g, mg or kg.`);
  return toEcho(multiply(number.value, decimal(grams)));
}
