import { createInterface } from "node:readline";
import { sha256Of } from "../../platform/files/digest.ts";
import type { InputFile } from "../../rules/spreadsheets/files/sheet.ts";
import { AssayError, type Input, type Output } from "../../sdk/index.ts";
import { type ConnectionOptions, connect } from "../connection.ts";
import { describeBatches, describeSample } from "./print-preview.ts";
import { describeProblems, printLayouts, printOmissions, withFlags } from "./print-report.ts";
import { loadRun, type ReadFlags, readOptionsOf } from "./read-flags.ts";

export interface ImportFlags extends ReadFlags, ConnectionOptions {
  yes?: boolean;
  dryRun?: boolean;
  partial?: boolean;
  profile?: string;
  keepWithdrawn?: boolean;
  batch?: string;
  reason?: string;
  rerunOf?: string;
  keepControls?: boolean;
}

const asUpload = ({ name, bytes }: InputFile): File => new File([bytes as Uint8Array<ArrayBuffer>], name);

/** The files are one import, which the server previews and then stores whole or not at all. */
export async function importFiles(paths: string[], flags: ImportFlags): Promise<void> {
  const client = connect(flags);
  const request = await requestOf(paths, flags);
  const shown = await client.importResults(request);
  const { samples, controls, counts, preview } = shown;
  for (const line of describeBatches(shown, "would be")) console.log(line);
  printLayouts(shown.layouts);
  printOmissions(shown);
  for (const sample of samples) console.log(describeSample(sample));
  if (counts.problems > 0) {
    const isAnyReady = samples.length + controls.length > 0;
    const hint = isAnyReady ? " Use --partial to submit what is ready." : "";
    if (!flags.partial || !isAnyReady)
      throw new Error(`${describeProblems(shown)}\nNothing was submitted.${hint}`);
    console.error(describeProblems(shown));
  }
  const what = `results for ${samples.length} ${samples.length === 1 ? "sample" : "samples"}`;
  if (flags.dryRun) console.log(`Would submit ${what}.`);
  else if (flags.yes || (await confirm(`Submit ${what} as drafts? [y/N] `))) {
    const stored = await client
      .importResults({ ...request, preview, partial: flags.partial, submit: true })
      .catch(explainStale);
    printStored(stored, shown);
    console.log(`Submitted ${what}. They are drafts until published.`);
  } else throw new Error("Nothing was submitted. Answer y, or use --yes.");
  if (counts.problems > 0) throw new Error("The samples with problems were not submitted.");
}

async function requestOf(paths: string[], flags: ImportFlags): Promise<Input<"importResults">> {
  const { preparation, aliases, words } = await readOptionsOf(flags);
  const files: File[] = [];
  for (const path of paths) {
    console.error(`Reading ${path}`);
    files.push(asUpload(await loadRun(path)));
  }
  return {
    file: files,
    preparation: preparation && asUpload(preparation),
    preparation_sha256: preparation && sha256Of(preparation.bytes),
    aliases: aliases && Object.fromEntries(aliases),
    skip: flags.skip && [...flags.skip],
    category: flags.category,
    units: flags.units,
    sample: flags.sample,
    decimal_mark: flags.decimalMark,
    date_order: flags.dateOrder,
    nominal_dilution: flags.nominalDilution,
    words,
    final_concentrations: flags.finalConcentrations,
    prefer: flags.prefer && [...flags.prefer],
    hidden: flags.hidden,
    encoding: flags.encoding,
    profile: flags.profile,
    keep_withdrawn: flags.keepWithdrawn,
    keep_controls: flags.keepControls,
    batch_id: flags.batch ? Number(flags.batch) : undefined,
    reason: flags.reason,
    rerun_of: flags.rerunOf?.split(",").map(Number),
  };
}

/** End of input counts as "no". */
async function confirm(question: string): Promise<boolean> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin });
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^\s*y(es)?\s*$/i.test(value ?? "");
}

function explainStale(error: unknown): never {
  if (!(error instanceof AssayError && error.code === "precondition_failed")) throw error;
  throw new Error("A sample or batch has changed since the preview. Nothing was submitted. Import it again.");
}

function printStored(stored: Output<"importResults">, shown: Output<"importResults">): void {
  for (const [at, { sample_id, revision, warnings }] of stored.samples.entries()) {
    console.error(`[${at + 1}/${stored.samples.length}] ${sample_id}: revision ${revision}`);
    const seen = new Set(shown.samples[at]?.warnings.map(({ message }) => message));
    for (const { message } of warnings)
      if (!seen.has(message)) console.error(`  warning: ${withFlags(message)}`);
  }
  for (const line of describeBatches(stored, "is")) console.log(line);
}
