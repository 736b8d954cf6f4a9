import { randomBytes } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MOST_CERTIFICATES } from "../src/lab/downloads/certificates-zip.ts";
import { AssayClient } from "../src/sdk/index.ts";
import { historyTable, oldPdf } from "../test/support/history.ts";
import { figure, printHeading, printRow } from "./figures.ts";
import { runAssay, startAssay } from "./processes.ts";
import { addLabs, type BenchLab, type Setting } from "./setting.ts";

/** Together twice the target, so that a server that held the zip would miss it. */
const PDF_BYTES = 1_000_000;

/** The server's memory while it sends as many certificates as a zip may hold. They are moved in, which spares rendering. */
export async function certificatesZip({ databases, emptyStore }: Setting): Promise<void> {
  printHeading(`A zip of ${figure(MOST_CERTIFICATES)} certificates`, [
    "Database",
    "Zip, MB",
    "Seconds",
    "Before, MB",
    "Peak, MB",
  ]);
  for (const database of databases) {
    const store = await emptyStore(database);
    const [{ key }] = (await addLabs(store, 1, 1)) as [BenchLab];
    const [table, pdfs] = [join(store.data, "history.csv"), join(store.data, "pdfs")];
    const rows = Array.from({ length: MOST_CERTIFICATES }, (_, number) => ({ id: `OLD-${number}` }));
    writeFileSync(table, historyTable(...rows));
    mkdirSync(pdfs);
    for (const { id } of rows)
      writeFileSync(join(pdfs, `${id}.pdf`), Buffer.concat([oldPdf(id), randomBytes(PDF_BYTES), oldPdf(id)]));
    runAssay(store, "history", "import", table, "--certificates", pdfs);
    rmSync(pdfs, { recursive: true });

    await using assay = await startAssay(store);
    const client = new AssayClient({ url: assay.url, apiKey: key.api_key, apiSecret: key.api_secret });
    const readings = [assay.memory()];
    const watch = setInterval(() => readings.push(assay.memory()), 250);
    const start = performance.now();
    let bytes = 0;
    try {
      for await (const chunk of (await client.exportCertificates()).body ?? []) bytes += chunk.length;
    } finally {
      clearInterval(watch);
    }
    if (bytes < MOST_CERTIFICATES * PDF_BYTES) throw new Error(`The zip has only ${bytes} bytes.`);
    const seconds = (performance.now() - start) / 1000;
    printRow([database, ...[bytes / 1e6, seconds, readings[0] ?? 0, Math.max(...readings)].map(figure)]);
  }
}
