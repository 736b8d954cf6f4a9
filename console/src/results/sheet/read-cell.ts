import { COMPOUND_KEYS } from "../../../../src/rules/results/compound-keys.ts";
import { compare, parseDecimal } from "../../../../src/rules/results/fraction.ts";
import { type Amount, readAmount } from "../../../../src/rules/spreadsheets/cells/amount.ts";
import { saysExempt } from "../../../../src/rules/spreadsheets/cells/bound.ts";
import { isUntested, readOutcome } from "../../../../src/rules/spreadsheets/cells/result.ts";
import { quote, Unreadable } from "../../../../src/rules/spreadsheets/report.ts";
import type { Keys } from "./cells.ts";
import { unitOfColumn } from "./units.ts";

const YES_OR_NO = new Map(Object.entries({ yes: true, y: true, no: false, n: false }));
const NOTATION = { style: "point", stated: false } as const;

/**
 * Converts a typed row to a submission's keys, by the same rules as a file import. An ambiguous cell is
 * passed on unchanged for the server to refuse, and `complain` is called with the reason.
 */
export function readRow(typed: Keys, info: Keys, complain: (key: string, why: string) => void): Keys {
  function attempt(key: string, read: (text: string) => Keys): Keys {
    const text = String(typed[key]);
    if (parseDecimal(text)) return { [key]: text };
    try {
      return read(text.trim());
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      complain(key, error.message);
      return { [key]: text };
    }
  }

  const row: Keys = {};
  for (const [key, value] of Object.entries(typed)) {
    const rule = COMPOUND_KEYS.get(key);
    if (key === "value") continue;
    if (key === "limit" && saysExempt(String(value).trim())) row.no_limit = true;
    else if (rule?.kind === "flag") row[key] ??= YES_OR_NO.get(String(value).trim().toLowerCase()) ?? value;
    else if (rule?.kind !== "decimal") row[key] = value;
    else
      Object.assign(
        row,
        attempt(key, (text) => readFigure(key, text, unitOfColumn(key, info))),
      );
  }
  return "value" in typed
    ? { ...attempt("value", (text) => readResult(text, unitOfColumn("value", info), row)), ...row }
    : row;
}

function readFigure(key: string, text: string, units: string): Keys {
  if (isUntested(text)) return {};
  // A label says "10 mg", and the column says of what: mg/serving.
  const inMilligrams = /^mg(\/(unit|serving|container))?$/.test(units);
  const cell = inMilligrams ? text.replace(/ ?mg$/i, "") : text;
  if (key === "label_claim" && / ?mg$/i.test(cell)) {
    throw new Unreadable(
      `A label claim is read in ${units}. Set “Reported in” to mg/serving, mg/unit or mg/container.`,
    );
  }
  const amount = readAmount({ cell, column: "", units: "" }, NOTATION);
  if (!amount || amount.comparator)
    throw new Unreadable(`${quote(text)} is not a number. Give one, or leave the cell empty.`);
  return { [key]: inUnits(amount, units) };
}

function readResult(text: string, units: string, row: Keys): Keys {
  const outcome = readOutcome({ cell: text, column: "", units: "" }, NOTATION);
  if (outcome.kind === "finding") return { finding: outcome.finding };
  const figure = inUnits(outcome.amount, units);
  if (outcome.kind === "value" || outcome.kind === "negative") return { value: figure };

  const against = (key: string) => {
    const bound = parseDecimal(String(row[key] ?? ""));
    return bound && compare(outcome.amount.value, bound);
  };
  if (outcome.kind === "above") {
    if (against("max")) throw new Unreadable(`${text} does not match the row's ULOQ. Correct one of them.`);
    return { finding: "above_uloq", max: figure };
  }
  if ((against("lod") ?? 1) <= 0 && (against("loq") ?? -1) < 0) return { finding: "not_detected" };
  if (against("loq")) throw new Unreadable(`${text} does not match the row's LOQ. Correct one of them.`);
  return { finding: "below_loq", loq: figure };
}

/** The grid converts nothing that is typed, so a cell may only repeat the unit of its column. */
function inUnits({ text, measure }: Amount, units: string): string {
  if (!measure || (measure.unit === units && measure.scale.n === measure.scale.d)) return text;
  throw new Unreadable(
    units ? `This column is in ${units}. Give the figure in that unit.` : "Leave out the unit.",
  );
}
