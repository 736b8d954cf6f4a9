import { invalidFields } from "../../../platform/api-error.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { KINDS } from "../../../rules/qc/kinds.ts";
import { isSameLevel, levelIn } from "../../../rules/qc/levels.ts";
import { type QcRule, recurs } from "../../../rules/qc/method.ts";
import type { ControlRow } from "../tables.ts";
import type { NewControl } from "./check-control.ts";

export interface Rerun {
  /** Why controls that the batch has already were run again. */
  reason?: string | undefined;
  /** The ids of the controls that were. */
  rerun_of?: readonly number[] | undefined;
}

export const NOT_ALIKE = "Name an earlier control of this batch with the same kind, parent and compounds.";

export const firstRunOf = (run: ControlRow): number => run.rerun_of ?? run.id;

/**
 * For each new control: the first run of the one that it replaces, null if it is a further control, or the error of
 * what the analyst has yet to say.
 */
export function matchReruns(
  rules: readonly QcRule[],
  runs: readonly ControlRow[],
  controls: readonly NewControl[],
  { reason, rerun_of = [] }: Rerun,
): (number | null | { field: keyof Rerun; message: string })[] {
  const named = new Map<NewControl, ControlRow>();
  for (const id of rerun_of) {
    const run = runs.find((each) => each.id === id);
    const free = controls.filter((control) => run && !named.has(control) && isAlike(run, control));
    const control = free.find(({ label }) => label === run?.label) ?? free[0];
    if (!run || !control) throw invalidFields({ rerun_of: [NOT_ALIKE] });
    named.set(control, run);
  }

  const taken = new Set([...named.values()].map(firstRunOf));
  return controls.map((control) => {
    const { title } = KINDS[control.kind];
    const chosen = named.get(control);
    const alike = runs.filter((run) => !taken.has(firstRunOf(run)) && isAlike(run, control));
    const meant = chosen
      ? [chosen]
      : meantBy(control, alike, recurs(rules, control.kind), reason !== undefined);
    const [first, ...others] = new Set(meant.map(firstRunOf));
    if (first === undefined) return null;
    if (!reason)
      return { field: "reason", message: `The batch has this ${title} already. Say why it was run again.` };
    if (others.length > 0) {
      const message = `The batch has more than one ${title}. Say which was run again, or give it the same label.`;
      return { field: "rerun_of", message };
    }
    taken.add(first);
    return first;
  });
}

/** The runs that a control may replace, where the analyst names none. */
function meantBy(
  control: NewControl,
  alike: readonly ControlRow[],
  isRecurring: boolean,
  hasReason: boolean,
) {
  const namesakes = alike.filter(({ label }) => label !== null && label === control.label);
  if (isRecurring) {
    // The next CCV is no rerun of the last, so only a failed one's own label can stand for naming it.
    const isNamed =
      new Set(namesakes.map(firstRunOf)).size === 1 && namesakes.some(({ status }) => status === "failed");
    return hasReason && isNamed ? namesakes : [];
  }
  const ofLevel = (namesakes.length > 0 ? namesakes : alike).filter((run) => !isOtherLevel(run, control));
  return ofLevel.length > 0 ? ofLevel : namesakes;
}

export function isAlike(run: ControlRow, { kind, sample_id, results }: NewControl): boolean {
  if (run.kind !== kind || run.sample_id !== sample_id) return false;
  const names = new Set(results.map(({ name }) => name));
  return fromJson(run.results).some(({ name }) => names.has(name));
}

function isOtherLevel(run: ControlRow, { units, results }: NewControl): boolean {
  const levels = new Map(results.map(({ name, expected }) => [name, levelIn(units, expected, units)]));
  return fromJson(run.results).every(({ name, expected }) => {
    const [earlier, own] = [levelIn(units, expected, run.units), levels.get(name)];
    return own === undefined || (earlier && own && !isSameLevel(earlier, own));
  });
}
