import { runReader } from "../../lab/imports/readers.ts";
import { describeProblems, printOmissions } from "./print-report.ts";
import { loadRun, type ReadFlags, readOptionsOf } from "./read-flags.ts";

export async function convert(path: string, flags: ReadFlags): Promise<void> {
  const files = [await loadRun(path)] as const;
  const { preparation, ...options } = await readOptionsOf(flags);
  const { items, report } = await runReader({
    kind: "payload",
    files,
    preparation,
    options,
    addedCompounds: [],
  });
  printOmissions(report);
  if (!items[0]) throw new Error(describeProblems(report));
  console.log(JSON.stringify(JSON.parse(items[0]), null, 2));
}
