import { cpSync } from "node:fs";
import { join } from "node:path";
import { type BrowserContext, chromium } from "playwright-core";
import { pesticides } from "../src/demo/safety-assays.ts";
import { backUpStore } from "../src/platform/backup/back-up.ts";
import type { StoreOptions } from "../src/platform/store.ts";
import { openStore } from "../src/store.ts";
import { CHROMIUM } from "../test/support/machine.ts";
import { newSigner, PASSWORD } from "../test/support/people.ts";
import { signedHeaders } from "../test/support/sign.ts";
import { alternate, figure, median, printHeading, printRow, ratio } from "./figures.ts";
import { copied } from "./lists.ts";
import { drive } from "./load.ts";
import { startAssay } from "./processes.ts";
import { certified, growLab, LOTS, RUN, seedPublishedLab, startRun, submitRun } from "./published-lab.ts";
import type { BenchLab, Setting } from "./setting.ts";
import { openSlowly } from "./slow-page.ts";

const PESTICIDES = pesticides().compounds.map(({ name }) => name);
const FIRST_LOAD_KB = 400;
const DIALOG = "dialog[open]";

const AT_TEN_TIMES: readonly [name: string, path: string, fields: Record<string, string>][] = [
  ["Queue counts", "queues", {}],
  ["Queue counts of a client", "queues", { client_id: "3" }],
  ["Audit page of a rare action", "audit", { action: "lot.created", limit: "10" }],
  ["Audit page of a rare subject", "audit", { subject_type: "method", limit: "10" }],
  ["Recall of a lot used once", `lot/${LOTS.old}/affected`, { limit: "10" }],
  ["Recall of a lot used throughout", `lot/${LOTS.common}/affected`, { limit: "10" }],
];

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

function printAgainst(name: string, value: number, baseName: string, base: number, target: number): void {
  const verdict = value / base <= target ? "Met" : "Missed";
  printRow([name, figure(value), baseName, figure(base), ratio(value / base), `${target} ×`, verdict]);
}

/** Takes a new run from the instrument's file to its certificates. Each step is in milliseconds. */
async function throughTheConsole(context: BrowserContext, url: string, lab: BenchLab) {
  const run = await startRun(url, lab);
  const lines = run.sampleIds.map((id, row) => [
    id,
    ...PESTICIDES.map((_, column) => `0.0${10 + row + column}`),
  ]);
  const csv = [["Sample", ...PESTICIDES.map((name) => `${name} (ppm)`)], ...lines].join("\n");
  await using batch = await openSlowly(context, `/batches/${run.batchIds.pesticides}`);
  const importing = await timed(async () => {
    const file = { name: "run.csv", mimeType: "text/csv", buffer: Buffer.from(csv) };
    await batch.page.setInputFiles('[aria-label="File of results"]', file);
    await batch.press("button", `Import ${RUN} samples`);
    await batch.shows("body", `Imported ${RUN} drafts`);
  });
  await submitRun(url, lab, run);

  async function onAll(action: string, submit: string): Promise<number> {
    await using list = await openSlowly(context, "/samples?queue=awaiting_review");
    await list.press('[aria-label="Select all"]');
    return await timed(async () => {
      await list.press(".selection-bar button", action);
      await list.shows(DIALOG, `${RUN} samples?`);
      if (action === "Approve") await list.page.fill("[type=password]", PASSWORD);
      await list.press(`${DIALOG} button`, submit);
      await list.lacks(DIALOG);
    });
  }
  const approving = await onAll("Approve", "Sign and approve");
  const publishing = await onAll("Publish", "Publish");
  await certified(url, lab, run);

  await using sample = await openSlowly(context, "/samples");
  const opening = await timed(async () => {
    await sample.press(`a[href="/samples/${run.sampleIds[0]}"]`);
    await sample.shows("main table", "THCA");
  });
  const cell = (name: string) => `[aria-label="${name} result"]`;
  const grid = await timed(async () => {
    await sample.press("a", "Enter results");
    await sample.shows(cell("THCA"));
  });
  await sample.press('[aria-label="Assays"] a', "Metals");
  const keyAmongFew = await sample.keyMs(cell("Lead"));
  await sample.press('[aria-label="Assays"] a', "Pesticides");
  const keyAmongMany = await sample.keyMs(cell("Abamectin"));
  return { importing, approving, publishing, opening, grid, keyAmongFew, keyAmongMany };
}

async function inChromium(store: StoreOptions, url: string, lab: BenchLab, rounds: number): Promise<void> {
  const services = await openStore(store);
  const reviewer = await newSigner({ url, services } as Parameters<typeof newSigner>[0], { id: 1 });
  await services.database.close();
  await using chrome = await chromium.launch({ executablePath: CHROMIUM });
  async function newProfile(): Promise<BrowserContext> {
    // The policy would refuse the scripts that watch the page.
    const context = await chrome.newContext({
      baseURL: url,
      bypassCSP: true,
      viewport: { width: 1360, height: 860 },
    });
    context.setDefaultTimeout(60_000);
    await reviewer.signIn(context);
    return context;
  }

  for (const [name, path, shown] of [
    ["First load of the samples, kB", "/samples", "tbody a"],
    ["First load of the dashboard and its charts, kB", "/dashboard", ".chart svg"],
  ] as const) {
    await using first = await openSlowly(await newProfile(), path);
    await first.shows(shown);
    printAgainst(name, first.bytes() / 1000, "The budget", FIRST_LOAD_KB, 1);
  }

  const context = await newProfile();
  const turns: Awaited<ReturnType<typeof throughTheConsole>>[] = [];
  for (let round = 0; round <= rounds; round++) turns.push(await throughTheConsole(context, url, lab));
  const ms = (step: keyof (typeof turns)[number]) => median(turns.slice(1).map((turn) => turn[step]));
  const opening = ["Opening a sample", ms("opening")] as const;
  printAgainst(`Approve ${RUN}, ms`, ms("approving"), ...opening, 3);
  printAgainst(`Publish ${RUN}, ms`, ms("publishing"), ...opening, 3);
  printAgainst(`Drop and import ${RUN} × ${PESTICIDES.length}, ms`, ms("importing"), ...opening, 3);
  printAgainst("Open the grid, ms", ms("grid"), ...opening, 1.5);
  printAgainst("A key among pesticides, ms", ms("keyAmongMany"), "Among 4 metals", ms("keyAmongFew"), 1.5);
}

async function exportAll(url: string, { key }: BenchLab): Promise<void> {
  const path = "/v0/labs/results/export";
  const response = await fetch(url + path, { headers: signedHeaders(key, "GET", path, []) });
  if (!response.ok) throw new Error(await response.text());
  await response.body?.pipeTo(new WritableStream());
}

/** Where a person waits, in a lab whose samples all have results, batches and a publication. */
export async function browser(
  { databases, rounds, seconds, emptyStore }: Setting,
  size: number,
): Promise<void> {
  const [small, large] = [await emptyStore("SQLite"), await emptyStore("SQLite")];
  const lab = await seedPublishedLab(small);
  cpSync(small.data, large.data, { recursive: true });
  await growLab(small, lab, size / 10);
  await growLab(large, lab, size);

  for (const database of databases) {
    const on = async (store: StoreOptions) =>
      database === "SQLite" ? store : copied(store, await emptyStore(database));
    const store = await on(large);
    await using few = await startAssay(await on(small));
    await using many = await startAssay(store);
    const columns = ["What", "Measured", "Against", "Measured", "Ratio", "Target", "Verdict"];
    printHeading(`Where a person waits: ${figure(size)} published samples on ${database}`, columns);

    for (const [name, path, fields] of AT_TEN_TIMES) {
      const call = { key: lab.key, method: "GET", path: `/v0/labs/${path}`, fields } as const;
      const ask = (url: string) => () => drive(url, [[call]], seconds / 6);
      const of = await alternate(rounds, ask(few.url), ask(many.url));
      printAgainst(
        `${name}, ms`,
        of((_, b) => b.p50),
        "At a tenth of the size",
        of((a) => a.p50),
        1.5,
      );
    }
    const backupMs = await timed(() => backUpStore(join(store.data, "timed-backup"), store));
    const exportMs = await timed(() => exportAll(many.url, lab));
    printAgainst("Export all results, s", exportMs / 1000, "A backup", backupMs / 1000, 1);

    if (CHROMIUM) await inChromium(store, many.url, lab, rounds);
    else console.log("Skipped the browser, which is missing. Get it with: apt-get install chromium");
  }
}
