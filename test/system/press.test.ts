import { spawnSync } from "node:child_process";
import { getPriority } from "node:os";
import { expect, onTestFinished, test, vi } from "vitest";
import { createDrawer } from "../../src/certificates/pdf/draw.ts";
import { createPress, type PressOptions, PressUnavailable } from "../../src/certificates/pdf/press.ts";
import { fileOf, HEMP, jobOf, snapshotOf } from "../support/certificate-cases.ts";

const job = jobOf(HEMP);
const hasPgrep = spawnSync("pgrep", ["-V"]).error === undefined;
if (!hasPgrep) console.warn("Skipping the tests that watch the drawing process: pgrep is not on PATH.");

function pressWith(options: PressOptions) {
  const press = createPress(options);
  onTestFinished(() => press.close());
  return press;
}

/** The drawing processes that this test's own process has started. */
function drawingProcesses() {
  const { stdout } = spawnSync("pgrep", ["-P", `${process.pid}`, "-f", "press-process"], {
    encoding: "utf8",
  });
  return stdout.split("\n").filter(Boolean).map(Number);
}

test("the child draws the same bytes, and a job that fails leaves the next one alone", async () => {
  const press = pressWith({});
  const additions = [fileOf(Buffer.from("no picture"), "plate.png")];
  const [bad, good] = [
    press.draw(() => jobOf(HEMP, snapshotOf({ additions }), additions)),
    press.draw(() => job),
  ];
  await expect(bad).rejects.toThrow('"plate.png" cannot be read');
  expect(Buffer.compare((await good).pdf, (await createDrawer([])(job)).pdf)).toBe(0);
});

test("a job is ended at the time limit", async () => {
  await expect(pressWith({ timeLimitMs: 1 }).draw(() => job)).rejects.toThrow("Drawing took over 0.001 s.");
});

test("a full queue refuses at once, and closing refuses those that wait", async () => {
  const press = pressWith({ capacity: 2 });
  const waiting = Promise.allSettled([press.draw(() => job), press.draw(() => job)]);
  await expect(press.draw(() => job)).rejects.toThrow("2 certificates are waiting");
  await press.close();
  expect(await waiting).toMatchObject(Array(2).fill({ reason: expect.any(PressUnavailable) }));
});

test.skipIf(!hasPgrep)(
  "the process starts for a job, runs at low priority, and stops when idle",
  async () => {
    const press = pressWith({ idleMs: 50 });
    expect(drawingProcesses()).toEqual([]);
    await press.draw(() => job);
    expect(drawingProcesses().map((pid) => getPriority(pid))).toEqual([Math.max(10, getPriority())]);
    await vi.waitFor(() => expect(drawingProcesses()).toEqual([]), 10_000);
  },
);

test.skipIf(!hasPgrep)("a process that dies fails its job and is replaced", async () => {
  const press = pressWith({});
  const doomed = press.draw(() => job);
  await new Promise(setImmediate);
  for (const pid of drawingProcesses()) process.kill(pid, "SIGKILL");
  await expect(doomed).rejects.toThrow();
  expect((await press.draw(() => job)).warnings).toEqual([]);
});
