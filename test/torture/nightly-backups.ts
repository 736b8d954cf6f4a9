import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readdirSync, rmSync, watch } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ASSAY } from "../support/program.ts";
import { createStage } from "../support/stage.ts";
import { fill, readEverything } from "../support/whole-lab.ts";
import type { Random } from "./random.ts";

/**
 * Kills backups while they write and while they prune. After each kill, a store with no master key is restored
 * from nothing but the place, and must verify.
 */
export async function killedBackups(random: Random, kills: number): Promise<string> {
  const place = mkdtempSync(join(tmpdir(), "assay-place-"));
  const source = await createStage();
  const backups = () => readdirSync(place).filter((name) => /^assay-.*\.tar$/.test(name));
  try {
    await source.start();
    const lab = await source.newLab();
    await readEverything(source, lab, await fill(lab));
    assert.equal((await source.run("backup", "--backup-to", place)).code, 0);

    let cut = 0;
    for (let kill = 0; kill < kills; kill++) {
      const good = backups().sort().at(-1) as string;
      for (let day = 10; day < 29; day++)
        copyFileSync(join(place, good), join(place, good.replace(/\d{4}-\d\d-\d\d/, `2020-01-${day}`)));
      const isPruning = kill % 2 === 1;
      const watcher = watch(place);
      const child = spawn(process.execPath, [...ASSAY, "backup", "--backup-to", place], { env: source.env });
      watcher.on("change", async (_event, name) => {
        if (isPruning !== String(name).includes("2020-")) return;
        if (!isPruning) await sleep(random() * 40);
        child.kill("SIGKILL");
      });
      const [, signal] = await once(child, "close");
      watcher.close();
      if (signal) cut += 1;
      await expectRestored(place);
    }
    assert.ok(cut > 0, "No backup was cut short.");
    assert.equal((await source.run("backup", "--backup-to", place)).code, 0);
    assert.deepEqual(
      readdirSync(place).filter((name) => name.endsWith(".partial")),
      [],
    );
    return `${cut} of ${kills} backups were cut short, and the place alone restored the lab after each`;
  } finally {
    await source.remove();
    rmSync(place, { recursive: true });
  }
}

async function expectRestored(place: string): Promise<void> {
  const copy = await createStage(undefined, { ASSAY_MASTER_KEY: "" });
  try {
    for (const command of [
      ["restore", place],
      ["audit", "verify"],
    ]) {
      const { code, stdout, stderr } = await copy.run(...command);
      assert.equal(code, 0, stdout + stderr);
    }
  } finally {
    await copy.remove();
  }
}
