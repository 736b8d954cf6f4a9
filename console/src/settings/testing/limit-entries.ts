import { AssayError, type LimitEntry, type LimitSet } from "../../api/client.ts";
import { saveEdit } from "../../records/use-edit.ts";

/** Every condition of an entry, in words. */
export function conditionsOf(entry: LimitEntry): string[] {
  const { limit, limitrangelow: low, limitrangehigh: high, units } = entry;
  const within = entry.option_limit_greater_than_or_equal ? "<" : "≤";
  return [
    limit && `${within} ${limit} ${units}`,
    low && high
      ? `${low} to ${high} ${units}`
      : (low && `≥ ${low} ${units}`) || (high && `≤ ${high} ${units}`),
    entry.limit_per_serving && `${within} ${entry.limit_per_serving} mg a serving`,
    entry.limit_per_container && `${within} ${entry.limit_per_container} mg a container`,
    entry.decision_rule === "subtract_uncertainty" && "less its uncertainty",
    entry.max_loq && `LOQ ≤ ${entry.max_loq} ${units}`,
    entry.no_limit && "Exempt",
  ].filter((text): text is string => Boolean(text));
}

/** The route replaces every entry, so a set that a colleague has changed meanwhile is left alone. */
export async function saveLimits(set: LimitSet, limits: LimitEntry[]): Promise<void> {
  await saveEdit("limit set", set, { limits }).catch((error: unknown) => {
    throw error instanceof AssayError && error.details.limits
      ? new Error(error.details.limits.join(" "))
      : error;
  });
}
