import { fullPanel } from "../src/demo/full-panel.ts";
import { equip, everydaySubmission } from "./everyday-lab.ts";
import { alternate, figure, printHeading, printRow, ratio } from "./figures.ts";
import { type Call, drive, fetchText } from "./load.ts";
import { startAssay, startFloor } from "./processes.ts";
import { addLabs, type BenchLab, CONNECTIONS, dealt, reading, type Setting, submission } from "./setting.ts";

const SAMPLES = 64;

export async function throughput({ databases, rounds, seconds, emptyStore }: Setting): Promise<void> {
  printHeading("Against the floor", [
    "Work",
    "Database",
    "Assay /s",
    "p50, p99 ms",
    "Floor /s",
    "p50, p99 ms",
    "Ratio",
  ]);
  let busiest = 0;
  const shares: string[] = [];

  for (const database of databases) {
    const store = await emptyStore(database);
    const labs = await addLabs(store, CONNECTIONS, SAMPLES);
    const [lab] = labs as [BenchLab];
    await using assay = await startAssay(store);
    await using floor = await startFloor(await emptyStore(database));

    async function compare(work: string, calls: Call[][]): Promise<void> {
      const median = await alternate(
        rounds,
        () => drive(assay.url, calls, seconds),
        () => drive(floor.url, calls, seconds),
      );
      const cells = ([0, 1] as const).flatMap((side) => [
        figure(median((...turn) => turn[side].rate)),
        `${figure(median((...turn) => turn[side].p50))}, ${figure(median((...turn) => turn[side].p99))}`,
      ]);
      printRow([work, database, ...cells, ratio(median((ours, bare) => ours.rate / bare.rate))]);
      busiest = Math.max(
        busiest,
        median((ours, bare) => Math.max(ours.generatorLoad, bare.generatorLoad)),
      );
    }

    /** The floor is given Assay's own answers to send. */
    async function compareReads(work: string, calls: Call[]): Promise<void> {
      for (const call of calls) {
        await fetchText(floor.url, {
          ...call,
          method: "POST",
          fields: { test_results: await fetchText(assay.url, call) },
        });
      }
      await compare(work, dealt(calls));
    }

    const panels = (of: BenchLab, count: number): Call[] =>
      of.sampleIds.slice(0, count).map((id, batch) => submission(of, id, fullPanel(batch)));
    const { sampleIds } = await (await equip(assay.url, lab))(SAMPLES);
    const headline = dealt(sampleIds.map((id, batch) => everydaySubmission(lab, id, batch)));
    const plain = dealt(panels(lab, SAMPLES));
    // This comes first, so that the server's code is compiled before it meets the floor.
    const median = await alternate(
      rounds,
      () => drive(assay.url, headline, seconds),
      () => drive(assay.url, plain, seconds),
    );
    shares.push(`${ratio(median((keyed, bare) => keyed.rate / bare.rate))} on ${database}`);
    await compare("Submit with a limit set and a key", headline);
    await compare("Submit plainly", plain);
    if (database === "PostgreSQL")
      await compare(
        "Submit plainly, 16 labs",
        labs.map((each) => panels(each, 4)),
      );
    await compareReads(
      "Read a sample",
      lab.sampleIds.map((id) => reading(lab, id)),
    );
    await compareReads("Read the compounds", [{ key: lab.key, method: "GET", path: "/v0/compounds" }]);
  }
  console.log(`\nWith a limit set and a key, the rate against the plain one is ${shares.join(" and ")}.`);
  console.log(`The load generator took at most ${Math.round(busiest * 100)} % of one core.`);
}
