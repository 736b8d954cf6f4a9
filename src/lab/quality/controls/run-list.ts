import { csvRow } from "../../../platform/csv.ts";
import { runOrder } from "../../../rules/qc/run-order.ts";
import type { BatchView } from "../schemas.ts";

/** The batch as a sequence table, which instruments' software imports or takes by paste. */
export function runListCsv({ name, method, samples }: BatchView): string {
  const names = new Map(samples.map((sample) => [sample.id, sample.name]));
  const rows = runOrder(name, method.rules, [...names.keys()]).map(({ id, type }, index) => [
    index + 1,
    id,
    type,
    method.name,
    names.get(id),
  ]);
  return [["Vial", "Sample Name", "Sample Type", "Method", "Comment"], ...rows].map(csvRow).join("");
}
