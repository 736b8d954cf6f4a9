import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { lead, type TestLab } from "../support/lab.ts";
import { photo } from "../support/photo.ts";
import { signedHeaders } from "../support/sign.ts";
import { createStage, type Stage } from "../support/stage.ts";
import { sending } from "../support/uploads.ts";

const MOST_MEGABYTES = 500;

export const HEAVY_INPUTS = {
  "20 photos of 50 megapixels": photos,
  "an order of 500 long samples": longOrder,
};

/** One of the largest inputs that the limits allow, while another lab goes on asking. Only Linux tells the memory. */
export async function withHeavyInput(
  prepare: (stage: Stage, lab: TestLab) => Promise<() => Promise<unknown>>,
): Promise<string> {
  if (process.platform !== "linux") return "skipped, since this is not Linux";
  const stage = await createStage(undefined, { NODE_OPTIONS: "--max-old-space-size=512" });
  try {
    await stage.start();
    const [lab, other] = [await stage.newLab(), await stage.newLab()];
    const work = await prepare(stage, lab);
    const { megabytes, slowestMs } = await watch(stage, other, work());
    assert(megabytes > 0 && megabytes < MOST_MEGABYTES, `It took ${megabytes} MB.`);
    return `${megabytes} MB at most, and another lab waited at most ${slowestMs} ms`;
  } finally {
    await stage.remove();
  }
}

async function photos(stage: Stage, lab: TestLab) {
  const id = await lab.newSample();
  const picture = photo(8160, 6120);
  for (let count = 0; count < 20; count++) {
    // Padded before the end mark, since whatever follows it is left out as metadata.
    const padded = Buffer.concat([picture.subarray(0, -2)], 2_600_000 + count);
    const bytes = Buffer.concat([padded, picture.subarray(-2)]);
    await lab.ok.post(`/v0/labs/sample/${id}/coa_addition`, {}, sending(bytes, "plate.jpg"));
  }
  return async () => {
    await lab.submit(id, lead(1), { publish_data: true });
    assert((await stage.download((await lab.read(id)).coa.url)).length > 20 * 2_600_000);
  };
}

async function longOrder(stage: Stage, lab: TestLab) {
  const order = await lab.newOrder(Array(500).fill({}));
  const metadata = JSON.stringify("語".repeat(65_000));
  for (const { id } of order.samples)
    await lab.ok.patch(`/v0/labs/sample/${id}`, { metadata }, { multipart: true });

  const path = `/v0/labs/order/${order.id}`;
  async function read() {
    const response = await fetch(stage.urlOf(0) + path, { headers: signedHeaders(lab.key, "GET", path, []) });
    let size = 0;
    for await (const chunk of response.body ?? []) size += chunk.length;
    assert(size > 500 * 195_000, `the order came as ${size} bytes`);
  }
  return () => Promise.all([read(), read(), read()]);
}

/** The most memory that the server and its helpers held together, and the other lab's longest wait. */
async function watch(stage: Stage, other: TestLab, work: Promise<unknown>) {
  const seen = { megabytes: 0, slowestMs: 0 };
  const done = work.then(() => true);
  do {
    const began = performance.now();
    await other.ok.get("/v0/labs/samples");
    seen.slowestMs = Math.max(seen.slowestMs, Math.round(performance.now() - began));
    seen.megabytes = Math.max(seen.megabytes, Math.round(memoryOf(Number(stage.servers[0].child.pid)) / 1e6));
  } while (!(await Promise.race([done, sleep(100, false)])));
  return seen;
}

/** Of a process and its children, with shared pages such as Node's own code counted once. */
function memoryOf(pid: number): number {
  try {
    const own =
      Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1] ?? 0) * 1024;
    const children = String(spawnSync("pgrep", ["-P", `${pid}`]).stdout)
      .split("\n")
      .filter(Boolean);
    return children.reduce((sum, child) => sum + memoryOf(Number(child)), own);
  } catch {
    // It has just ended.
    return 0;
  }
}
