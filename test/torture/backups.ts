import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fullPanel } from "../../src/demo/full-panel.ts";
import { createApi } from "../support/api.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { OPERATIONS, pathsOf, requiredFields } from "../support/operations.ts";
import { createStage, type Stage } from "../support/stage.ts";
import { pdfSaying, png } from "../support/uploads.ts";
import type { Random } from "./random.ts";
import { checkLedger, startWriters } from "./writers.ts";

const LINK = /https:\/\/lims\.example\/files\/[^"]+/g;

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

    const restore = await copy.run("restore", file);
    assert.equal(restore.code, 0, restore.stderr);
    await copy.start();
    const answers = await readEverything(source, resting, ids);
    assert.deepEqual(await readEverything(copy, resting, ids), answers);
    await checkLedger(
      copy,
      createApi(() => copy.urlOf(0), busy.key),
      acknowledged,
      false,
    );
    return `${answers.size} answers and files are the same, and ${[...acknowledged.values()].flat().length} submissions under load are there`;
  } finally {
    await Promise.all([source.remove(), copy.remove()]);
  }
}

async function fill(lab: TestLab): Promise<string[]> {
  const order = await lab.newOrder([{ name: "Ñandú Жук", metadata: '{"b":1,"a":2}' }, {}, {}], {
    status_id: 3,
  });
  const [amended, uploaded, withdrawn] = order.samples.map((sample) => sample.id);
  const upload = (id: string, kind: string, bytes: Uint8Array) =>
    lab.ok.post(`/v0/labs/sample/${id}/${kind}`, {}, { files: { file: { filename: kind, bytes } } });

  await upload(amended, "image", png());
  await lab.submit(amended, fullPanel(1).categories, { publish_data: true });
  await upload(amended, "coa_addition", await pdfSaying("An addition"));
  await lab.submit(amended, fullPanel(2).categories, { publish_data: true });
  await upload(uploaded, "coa", await pdfSaying("The lab's own"));
  await lab.ok.post(`/v0/labs/sample/${uploaded}/publish`);
  await lab.submit(withdrawn, lead(600), { publish_data: true });
  await lab.ok.post(`/v0/labs/sample/${withdrawn}/withdraw`, { reason: "Wrong jar" });
  await lab.ok.post(`/v0/labs/sample/${withdrawn}/test_results`, {
    test_results: { categories: lead(6), skip_coa: true },
  });
  return [order.id, amended, uploaded, withdrawn];
}

/** Every GET route's answer to the lab and its client, and the bytes behind every link in them. */
async function readEverything(stage: Stage, lab: TestLab, ids: string[]) {
  const found = new Map<string, unknown>();
  for (const operation of OPERATIONS.filter(({ method }) => method === "GET")) {
    const api = createApi(
      () => stage.urlOf(0),
      operation.template.startsWith("/v0/clients/") ? lab.client.key : lab.key,
    );
    for (const path of pathsOf(operation, (_name, schema) => (schema.type === "integer" ? [1, 2] : ids))) {
      const { status, text } = await api.get(path, requiredFields(operation, {}));
      if (status !== 200) continue;
      // A link holds the time at which it expires.
      found.set(path, text.replace(LINK, "link"));
      for (const [index, link] of (text.match(LINK) ?? []).entries())
        found.set(`${path} ${index}`, await stage.download(link));
    }
  }
  return found;
}
