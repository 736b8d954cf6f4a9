import { setTimeout as sleep } from "node:timers/promises";
import { fullPanel } from "../src/demo/full-panel.ts";
import { renderWithoutPause } from "./certificates.ts";
import { figure, median, printHeading, printRow } from "./figures.ts";
import { drive, fetchText } from "./load.ts";
import { startAssay } from "./processes.ts";
import { addLabs, type BenchLab, dealt, reading, type Setting, submission } from "./setting.ts";

const SAMPLES = 400;
const STEP_SECONDS = 5;
/** Long enough for the helpers to end, and for V8 to give back what it no longer uses. */
const REST_SECONDS = 180;

/** Submissions, reads, lists and certificates together, with the memory of all of the server's processes. */
export async function memory({ databases, emptyStore }: Setting, minutes: number): Promise<void> {
  printHeading(`Memory in MB over ${minutes} minutes of load`, [
    "Database",
    "Idle",
    "Median of each fifth of the time",
    "Peak",
    "Idle again",
    "Requests",
  ]);
  for (const database of databases) {
    const store = await emptyStore(database);
    const [lab] = (await addLabs(store, 1, SAMPLES)) as [BenchLab];
    await using assay = await startAssay(store);
    await sleep(STEP_SECONDS * 1000);
    const idle = assay.memory();

    const submissions = lab.sampleIds.map((id, batch) => submission(lab, id, fullPanel(batch)));
    const reads = lab.sampleIds.map((id) => reading(lab, id));
    for (const call of submissions) await fetchText(assay.url, call);
    // The last samples get no further submissions, which would end the links to their drafts.
    const [busy, rendered] = [submissions.slice(0, 64), reads.slice(-32)];
    const mix = dealt([
      ...busy,
      ...reads.slice(0, 320),
      ...Array(16).fill({ key: lab.key, method: "GET", path: "/v0/labs/samples" }),
    ]);

    const stop = new AbortController();
    const rendering = renderWithoutPause(assay.url, rendered, stop.signal);
    const readings: number[] = [];
    let requests = 0;
    while (readings.length * STEP_SECONDS < minutes * 60) {
      requests += (await drive(assay.url, mix, STEP_SECONDS)).rate * STEP_SECONDS;
      readings.push(assay.memory());
    }
    stop.abort();
    await rendering;
    await sleep(REST_SECONDS * 1000);

    const fifth = readings.length / 5;
    const course = [0, 1, 2, 3, 4].map((part) =>
      figure(median(readings.slice(part * fifth, (part + 1) * fifth))),
    );
    printRow([
      database,
      figure(idle),
      course.join(", "),
      figure(Math.max(...readings)),
      figure(assay.memory()),
      figure(requests),
    ]);
  }
}
