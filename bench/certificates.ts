import { readFileSync } from "node:fs";
import { fullPanel } from "../src/demo/full-panel.ts";
import type { RenderJob } from "../src/lab/certificates/pdf/render-job.ts";
import { createRenderPdf } from "../src/lab/certificates/pdf/render-pdf.ts";
import { createTypst } from "../src/lab/certificates/pdf/typst.ts";
import { readSnapshot } from "../src/lab/samples/snapshot.ts";
import { fromJson } from "../src/platform/database/json.ts";
import { unpack } from "../src/platform/database/packed.ts";
import { acrossLabs } from "../src/platform/database/scoped.ts";
import type { StoreOptions } from "../src/platform/store.ts";
import { openStore } from "../src/store.ts";
import { alternate, figure, printHeading, printRow, ratio } from "./figures.ts";
import { type Call, drive, fetchText, type Measurement } from "./load.ts";
import { startAssay } from "./processes.ts";
import { addLabs, type BenchLab, dealt, reading, type Setting, submission } from "./setting.ts";

const SAMPLES = 32;

/** Asks for draft certificates, one after the other, until told to stop. Gives how many were rendered. */
export async function renderWithoutPause(
  url: string,
  samples: readonly Call[],
  stop: AbortSignal,
): Promise<number> {
  let rendered = 0;
  for (; !stop.aborted; rendered++) {
    const { sample } = JSON.parse(await fetchText(url, samples[rendered % samples.length] as Call));
    const response = await fetch(sample.coa_draft.url);
    if (!response.ok) throw new Error(await response.text());
    await response.arrayBuffer();
  }
  return rendered;
}

export async function readsBesideRendering({
  databases,
  rounds,
  seconds,
  emptyStore,
}: Setting): Promise<void> {
  printHeading("Reads while certificates are rendered", [
    "Database",
    "Idle p99, ms",
    "Rendering p99, ms",
    "Certificates /s",
    "Ratio",
  ]);
  for (const database of databases) {
    const store = await emptyStore(database);
    const [lab] = (await addLabs(store, 1, SAMPLES)) as [BenchLab];
    await using assay = await startAssay(store);
    for (const [batch, id] of lab.sampleIds.entries())
      await fetchText(assay.url, submission(lab, id, fullPanel(batch)));
    const reads = lab.sampleIds.map((id) => reading(lab, id));

    async function read(rendering: boolean): Promise<Measurement & { rendered: number }> {
      const stop = new AbortController();
      const rendered = rendering ? renderWithoutPause(assay.url, reads, stop.signal) : 0;
      const measured = await drive(assay.url, dealt(reads), seconds);
      stop.abort();
      return { ...measured, rendered: await rendered };
    }
    const median = await alternate(
      rounds,
      () => read(false),
      () => read(true),
    );
    printRow([
      database,
      figure(median((idle) => idle.p99)),
      figure(median((_, busy) => busy.p99)),
      figure(median((_, busy) => busy.rendered / seconds)),
      ratio(median((idle, busy) => busy.p99 / idle.p99)),
    ]);
  }
}

/** Each rendering is of another sample, since Typst remembers what it has just laid out. */
export async function rendering({ emptyStore }: Setting): Promise<void> {
  const jobs = await publishedPanels(await emptyStore("SQLite"));
  const render = createRenderPdf([]);
  const typst = createTypst([]);
  const files = new Map([
    ["bare.typ", Buffer.from(readFileSync(new URL("bare-table.typ", import.meta.url)))],
  ]);

  function renderBareTable({ results }: RenderJob): void {
    const rows = Object.values(results.categories).flatMap(({ compounds, totals }) => [
      ...compounds,
      ...totals,
    ]);
    const cells = rows.map(({ display_name, report, status }) => [
      display_name,
      report.text,
      report.lod ?? "",
      report.loq ?? "",
      report.limit ?? "",
      String(status),
    ]);
    typst.render("files/bare.typ", cells, { files });
    typst.forget();
  }

  function timed(work: (job: RenderJob) => unknown): () => Promise<number> {
    let turn = 0;
    return async () => {
      const began = performance.now();
      await work(jobs[turn++ % jobs.length] as RenderJob);
      return performance.now() - began;
    };
  }
  const median = await alternate(SAMPLES - 1, timed(render), timed(renderBareTable));
  printHeading("Rendering a full panel, warm", ["Certificate, ms", "Bare table, ms", "Ratio"]);
  printRow([
    figure(median((ours) => ours)),
    figure(median((_, bare) => bare)),
    ratio(median((ours, bare) => ours / bare)),
  ]);
}

async function publishedPanels(store: StoreOptions): Promise<RenderJob[]> {
  const [lab] = (await addLabs(store, 1, SAMPLES)) as [BenchLab];
  await using assay = await startAssay(store);
  for (const [batch, id] of lab.sampleIds.entries()) {
    const call = submission(lab, id, { ...fullPanel(batch), skip_coa: true });
    await fetchText(assay.url, { ...call, fields: { ...call.fields, publish_data: "true" } });
  }
  const { database } = await openStore(store);
  const rows = await acrossLabs(database.read)
    .selectFrom("publications")
    .select(["snapshot", "client_data"])
    .execute()
    .finally(database.close);
  return rows.flatMap(({ snapshot, client_data }) =>
    client_data
      ? {
          snapshot: readSnapshot(snapshot),
          results: fromJson(unpack(client_data)),
          files: new Map(),
          fetchedSignatures: new Map(),
        }
      : [],
  );
}
