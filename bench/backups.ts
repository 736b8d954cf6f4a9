import { randomBytes } from "node:crypto";
import { registerFile } from "../src/lab/attachments/attachments.ts";
import { backUpApart } from "../src/platform/backup/back-up-apart.ts";
import { backUpToPlace } from "../src/platform/backup/back-up-to-place.ts";
import { openFileStore } from "../src/platform/files/open-file-store.ts";
import { filesLocation, type StoreOptions } from "../src/platform/store.ts";
import { openStore } from "../src/store.ts";
import { alternate, figure, printHeading, printRow, ratio } from "./figures.ts";
import { seedLargeLab } from "./large-lab.ts";
import { type Call, drive } from "./load.ts";
import { startAssay } from "./processes.ts";
import type { Setting } from "./setting.ts";

const SAMPLES = 20_000;

/** A night's backup of a store that has not changed since the last one. */
export async function nightlyBackup({ rounds, seconds, emptyStore }: Setting): Promise<void> {
  const store = await emptyStore("SQLite");
  const { labKey } = await seedLargeLab(store, SAMPLES);
  await using assay = await startAssay(store);
  await addFiles(store);
  const place = `${store.data}/backups`;
  const first = await backUpToPlace(place, store);
  const began = performance.now();
  const second = await backUpToPlace(place, store);
  const took = (performance.now() - began) / 1000;

  const list: Call = { key: labKey, method: "GET", path: "/v0/labs/samples", fields: { limit: "10" } };
  const read = () => drive(assay.url, [[list]], seconds);
  async function readWhileBackingUp() {
    let isReading = true;
    const backingUp = (async () => {
      while (isReading) await backUpApart(place, store, {});
    })();
    const measured = await read();
    isReading = false;
    return backingUp.then(() => measured);
  }
  const median = await alternate(rounds, read, readWhileBackingUp);
  printHeading("A night's backup of 20,000 samples", [
    "Files copied at first",
    "Files copied again",
    "Seconds",
    "Other requests' p99",
  ]);
  printRow([
    String(first.files),
    String(second.files),
    figure(took),
    ratio(median((idle, busy) => busy.p99 / idle.p99)),
  ]);
}

/** One for each sample, in place of its certificate. */
async function addFiles(store: StoreOptions): Promise<void> {
  const files = await openFileStore(filesLocation(store));
  const hashes: string[] = [];
  while (hashes.length < SAMPLES) hashes.push(await files.put(randomBytes(20_000)));
  const { database } = await openStore(store);
  await database.transaction(async (db) => {
    for (const sha256 of hashes) await registerFile(db, 1, sha256);
  });
  await database.close();
}
