import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { createSandbox } from "../../src/platform/jobs/sandbox.ts";

const folder = mkdtempSync(join(tmpdir(), "assay-sandbox-"));
afterAll(() => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
writeFileSync(
  join(folder, "jobs.ts"),
  `export function work(job) {
    if (job === "throw") throw new Error("No good.");
    if (job === "env") return process.env;
    const held = [];
    if (job === "grow") while (held.length < 60) held.push(Buffer.alloc(1e7, 1));
    while (job === "grow" || job === "spin");
    return process.pid;
  }`,
);

const MINUTE = 60_000;

function sandboxOf() {
  const sandbox = createSandbox<(job: string) => unknown>(pathToFileURL(`${folder}/`).href, "jobs", {
    maxMemoryBytes: 400e6,
    keep: { idleMs: MINUTE, maxMemoryBytes: 400e6 },
  });
  onTestFinished(sandbox.stop);
  return sandbox;
}

test("a process has none of the server's secrets, and is kept through a job that throws", async () => {
  vi.stubEnv("ASSAY_MASTER_KEY", "secret");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { run } = sandboxOf();
  const pid = await run("pid", MINUTE);
  expect(await run("env", MINUTE)).not.toHaveProperty("ASSAY_MASTER_KEY");
  await expect(run("throw", MINUTE)).rejects.toThrow("No good.");
  expect(await run("pid", MINUTE)).toBe(pid);
});

test("a job is ended at its time limit, and at its limit of memory outside the heap", async () => {
  const { run } = sandboxOf();
  await expect(run("spin", 1)).rejects.toMatchObject({ limit: "time" });
  await expect(run("grow", MINUTE)).rejects.toMatchObject({ limit: "memory" });
});

test("a job that comes as the idle process is killed gets another", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const { run } = sandboxOf();
  const pid = await run("pid", 2 * MINUTE);
  vi.advanceTimersByTime(MINUTE);
  expect(await run("pid", 2 * MINUTE)).not.toBe(pid);
});
