import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createApi } from "../support/api.ts";
import { createStage } from "../support/stage.ts";
import { ask, fill, readEverything } from "../support/whole-lab.ts";
import type { Random } from "./random.ts";
import { checkLedger, startWriters } from "./writers.ts";

/**
 * Backs up while one lab writes without pause, and restores into the other kind of database. Every answer
 * about a second lab, which is at rest, must be the same; of the busy one, all that was acknowledged before.
 */
export async function backupUnderLoad(random: Random, fromUrl?: string, toUrl?: string): Promise<string> {
  const [source, copy] = [await createStage(fromUrl), await createStage(toUrl)];
  try {
    await source.start();
    const [resting, busy] = [await source.newLab(), await source.newLab()];
    const ids = await fill(resting);
    // Reading draws any certificate that is still due, which changes the answers that name it.
    await readEverything(source, resting, ids);

    const writers = startWriters(busy, random);
    await sleep(1500);
    const acknowledged = structuredClone(writers.ledger);
    const file = join(source.data, "backup");
    const backup = await source.run("backup", file);
    await writers.stop();
    assert.equal(backup.code, 0, backup.stderr);

    const restore = await copy.run("restore", "--nothing-lost", file);
    assert.equal(restore.code, 0, restore.stderr);
    await copy.start();
    const answers = await readEverything(source, resting, ids);
    for (const answer of answers) assert.deepEqual(await ask(copy, answer), answer);
    await checkLedger(
      copy,
      createApi(() => copy.urlOf(0), busy.key),
      acknowledged,
      false,
    );
    return `${answers.length} answers and their ${answers.flatMap(({ files }) => files).length} files are the same, and ${[...acknowledged.values()].flat().length} submissions under load are there`;
  } finally {
    await Promise.all([source.remove(), copy.remove()]);
  }
}
