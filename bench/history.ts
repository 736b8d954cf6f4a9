import { execFile } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { fullPanel } from "../src/demo/full-panel.ts";
import type { StoreOptions } from "../src/platform/store.ts";
import { AssayClient } from "../src/sdk/index.ts";
import { ASSAY } from "../test/support/program.ts";
import { figure, percentile, printHeading, printRow, ratio } from "./figures.ts";
import { startAssay } from "./processes.ts";
import { addLabs, type BenchLab, type Setting } from "./setting.ts";

const SIZES = [3000, 30_000];
const SUBMISSIONS = 500;
const CLIENTS = 300;
const PDF_BYTES = 50_000;
const HEADER =
  "Client,License,Sample ID,Sample Name,Type,Date Received,Date Published,Status,Category,Analyte,Result,Units,LOQ,Limit";

/** Has the command say, as it ends, the most memory that it held, in KiB. */
const SAY_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

/** The demo's full panel for each sample, over three years. */
function writeHistory(folder: string, count: number): void {
  const results = Object.entries(fullPanel().categories).flatMap(([category, { info_fields, compounds }]) =>
    compounds.map(({ name, value, finding, loq, limit }) =>
      [category, name, value ?? finding?.replace("_", " "), info_fields.input_units, loq, limit].join(),
    ),
  );
  mkdirSync(join(folder, "pdfs"), { recursive: true });
  writeFileSync(join(folder, "history.csv"), `${HEADER}\n`);
  for (let number = 0; number < count; number++) {
    const day = new Date(Date.UTC(2020, 0, 1 + Math.floor((1095 * number) / count)))
      .toISOString()
      .slice(0, 10);
    const client = 1 + (number % CLIENTS);
    const sample = `Farm ${client},C11-${client},OLD-${number},Flower ${number},Flower - Cured,${day},${day},Pass`;
    appendFileSync(join(folder, "history.csv"), results.map((result) => `${sample},${result}\n`).join(""));
    writeFileSync(
      join(folder, "pdfs", `OLD-${number}.pdf`),
      `${`%PDF-1.4\n% ${number}`.padEnd(PDF_BYTES)}\n%%EOF\n`,
    );
  }
}

async function runImport({ data, databaseUrl = "", masterKey }: StoreOptions, folder: string, count: number) {
  const args = ["history", "import", join(folder, "history.csv"), "--certificates", join(folder, "pdfs")];
  const env = {
    ...process.env,
    ASSAY_DATA: data,
    ASSAY_DATABASE_URL: databaseUrl,
    ASSAY_MASTER_KEY: masterKey,
  };
  const start = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", SAY_PEAK, ...ASSAY, ...args], {
    env,
  });
  if (!stdout.includes(`Imported ${count} of ${count} samples, ${count} with`)) throw new Error(stdout);
  return {
    ms: (performance.now() - start) / count,
    megabytes: Number(stdout.trim().split("\n").at(-1)) / 976.6,
  };
}

export async function movingIn({ databases, emptyStore }: Setting): Promise<void> {
  printHeading("Moving in samples of 150 results and a PDF", [
    "Database",
    "Samples",
    "A sample, ms",
    "Against a submission",
    "Against the first size",
    "Peak, MB",
    "p99 of a submission meanwhile, ms",
  ]);
  for (const database of databases) {
    let first: number | undefined;
    for (const count of SIZES) {
      const store = await emptyStore(database);
      const folder = join(store.data, "former");
      writeHistory(folder, count);
      const [{ key, sampleIds }] = (await addLabs(store, 1, SUBMISSIONS)) as [BenchLab];
      await using assay = await startAssay(store);
      const client = new AssayClient({ url: assay.url, apiKey: key.api_key, apiSecret: key.api_secret });
      async function submit(turn: number): Promise<number> {
        const start = performance.now();
        await client
          .response("POST", `/v0/labs/sample/${sampleIds[turn % SUBMISSIONS]}/test_results`, {
            test_results: JSON.stringify(fullPanel()),
          })
          .then((response) => response.arrayBuffer());
        return performance.now() - start;
      }
      const alone: number[] = [];
      for (let turn = 0; turn < SUBMISSIONS; turn++) alone.push(await submit(turn));

      const meanwhile: Promise<number>[] = [];
      const work = setInterval(() => meanwhile.push(submit(meanwhile.length)), 250);
      const { ms, megabytes } = await runImport(store, folder, count).finally(() => clearInterval(work));
      first ??= ms;
      const waits = await Promise.all(meanwhile);
      printRow([
        database,
        figure(count),
        figure(ms),
        ratio(ms / percentile(alone, 0.5)),
        ratio(ms / first),
        figure(megabytes),
        figure(percentile(waits, 0.99)),
      ]);
      rmSync(folder, { recursive: true });
    }
  }
}
