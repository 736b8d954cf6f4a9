import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Caller } from "../../../platform/actor.ts";
import { ApiError, invalidRequest } from "../../../platform/api-error.ts";
import { csvRow } from "../../../platform/csv.ts";
import { zipped } from "../../../platform/files/zip.ts";
import type { Services } from "../../../platform/services.ts";
import type { Change } from "../../../platform/writer/change.ts";
import type { LabRow } from "../../../platform/writer/tables.ts";
import { getSampleRow } from "../../samples/sample-rows.ts";
import { issuedOn } from "../regulator/daily-csv.ts";
import { type FilingFacts, readFiling, saveFiling } from "./filing-rows.ts";
import { requireOutgoing } from "./filings.ts";
import { planFiling } from "./plan.ts";
import type { Outgoing } from "./tables.ts";

/** Metrc takes no more in one upload. */
const MAX_ROWS = 500;

/** Metrc's upload format: six columns, with no header and no byte-order mark. */
function uploadLines({ result_date, tag, rows }: Outgoing): string {
  return rows
    .map((row) =>
      csvRow([result_date, tag, row.LabTestTypeName, row.Quantity, row.Passed ? "True" : "False", row.Notes]),
    )
    .join("");
}

export async function sampleCsv(services: Services, caller: Caller, sampleId: string): Promise<string> {
  const catalog = await services.catalog.current();
  return services.writer.write(caller, async (change) => {
    const plan = await planFiling(change, await getSampleRow(change.db, change, sampleId), catalog);
    const outgoing = requireOutgoing(plan);
    await noteDownload(change, sampleId, plan.filing, outgoing);
    return uploadLines(outgoing);
  });
}

export async function dayCsv(services: Services, caller: Caller, lab: LabRow, day: string): Promise<string> {
  const ready = await readyOn(services, caller, lab, day);
  if (inFiles([...ready.values()]).length > 1) {
    const message = `The day has more than the ${MAX_ROWS} rows that Metrc takes in one file. Download /v0/labs/filings.zip, which splits it.`;
    throw new ApiError(409, "too_many_rows", message);
  }
  return (await takeFiles(services, caller, ready)).join("");
}

/** One archive, since files fetched one by one could overlap as samples are published or marked in between. */
export async function dayZip(
  services: Services,
  caller: Caller,
  lab: LabRow,
  day: string,
): Promise<Readable> {
  const files = await takeFiles(services, caller, await readyOn(services, caller, lab, day));
  const entries = files.map((csv, index) => ({
    path: `metrc-${day}-${index + 1}-of-${files.length}.csv`,
    content: [csv],
  }));
  return Readable.from(zipped(entries), { objectMode: false });
}

/** A sample is never split, since Metrc may refuse a part of a test batch. */
function inFiles(samples: readonly Outgoing[]): Outgoing[][] {
  const files: Outgoing[][] = [];
  let room = 0;
  for (const sample of samples) {
    if (sample.rows.length > room) {
      files.push([]);
      room = MAX_ROWS;
    }
    files.at(-1)?.push(sample);
    room -= sample.rows.length;
  }
  return files;
}

/** The day's publications that have no blocker and that Metrc is not thought to hold, by sample. */
async function readyOn(
  services: Services,
  caller: Caller,
  lab: LabRow,
  day: string,
): Promise<Map<string, Outgoing>> {
  const db = services.database.read;
  const catalog = await services.catalog.current();
  const ready = new Map<string, Outgoing>();
  const taken = new Set<string>();
  for (const { sample_id, standing } of lab.uses_metrc ? await issuedOn(db, lab, day) : []) {
    if (standing !== "current") continue;
    const { filing, outgoing } = await planFiling(
      { db, lab },
      await getSampleRow(db, caller, sample_id),
      catalog,
    );
    // Yield to other requests, since SQLite's queries are synchronous and a day may have many samples.
    await nextTurn();
    if (!outgoing || !isUnfiled(filing, outgoing)) continue;
    const keys = outgoing.rows.map((row) => `${outgoing.tag} ${row.LabTestTypeName}`);
    if (keys.some((key) => taken.has(key))) {
      throw invalidRequest(
        `${sample_id} and another sample have the tag ${outgoing.tag}. File or withdraw one of them first.`,
      );
    }
    for (const key of keys) taken.add(key);
    ready.set(sample_id, outgoing);
  }
  return ready;
}

/** Checks each sample again under the lab's lock, and notes its download. */
async function takeFiles(
  services: Services,
  caller: Caller,
  ready: Map<string, Outgoing>,
): Promise<string[]> {
  if (ready.size === 0) return [];
  const taken = await services.writer.write(caller, async (change) => {
    const samples: Outgoing[] = [];
    for (const [sampleId, outgoing] of ready) {
      const filing = await readFiling(change.db, change.labId, sampleId);
      const { published_version, needs_reissue } = await getSampleRow(change.db, change, sampleId);
      if (published_version !== outgoing.version || needs_reissue || !isUnfiled(filing, outgoing)) continue;
      await noteDownload(change, sampleId, filing, outgoing);
      samples.push(outgoing);
    }
    return samples;
  });
  return inFiles(taken).map((samples) => samples.map(uploadLines).join(""));
}

/** Metrc may hold an earlier version's CSV, or what went to another address. Those are left to a person. */
function isUnfiled({ state, csv_version, elsewhere }: FilingFacts, { version }: Outgoing): boolean {
  return (state === "not_filed" || state === "refused") && !elsewhere && (csv_version ?? version) === version;
}

/** Only a download by someone who may file counts as a step of filing. */
async function noteDownload(
  change: Change,
  sampleId: string,
  filing: FilingFacts,
  { version }: Outgoing,
): Promise<void> {
  if (filing.csv_version === version || !change.actor.permissions.includes("results.publish")) return;
  await saveFiling(change, sampleId, { csv_version: version });
  change.audit({ action: "sample.filing_downloaded", id: sampleId, details: { version } });
}
