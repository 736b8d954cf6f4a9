import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { getPriority, tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { type Parcel, pack } from "../../src/lab/certificates/pdf/parcel.ts";
import { createRenderPdf } from "../../src/lab/certificates/pdf/render-pdf.ts";
import { createRenderer, type RendererOptions } from "../../src/lab/certificates/pdf/renderer.ts";
import { fileOf, HEMP, jobOf, snapshotOf } from "../support/certificate-cases.ts";
import { findProgram } from "../support/machine.ts";
import { photo } from "../support/photo.ts";

const job = jobOf(HEMP);
const hasPgrep = findProgram("pgrep") !== undefined;

function rendererWith(options: RendererOptions) {
  const renderer = createRenderer(options);
  onTestFinished(() => renderer.close());
  return renderer;
}

/** The rendering processes that this test's own process has started. */
function renderingProcesses() {
  const { stdout } = spawnSync("pgrep", ["-P", `${process.pid}`, "-f", "renderer-process"], {
    encoding: "utf8",
  });
  return stdout.split("\n").filter(Boolean).map(Number);
}

test("the child renders the same bytes, and a job that fails leaves the next one alone", async () => {
  const renderer = rendererWith({});
  const additions = [fileOf(Buffer.from("no picture"), "plate.png")];
  const [bad, good] = [
    renderer.render(() => jobOf(HEMP, snapshotOf({ additions }), additions)),
    renderer.render(() => job),
  ];
  await expect(bad).rejects.toThrow('"plate.png" cannot be read');
  expect(Buffer.compare((await good).pdf, (await createRenderPdf([])(job)).pdf)).toBe(0);
});

test("a job is ended at the time limit", async () => {
  await expect(rendererWith({ timeLimitMs: 1 }).render(() => job)).rejects.toThrow(
    "Rendering took over 0.001 s.",
  );
});

test("a job is ended at the memory limit", async () => {
  await expect(rendererWith({ maxMemoryBytes: 30e6 }).render(() => job)).rejects.toThrow("too much memory");
});

test("twenty photos of 50 megapixels, with a logo and a cover as large, are rendered within that limit", async () => {
  const [logo, cover, ...additions] = Array.from({ length: 22 }, (_, n) =>
    fileOf(photo(8160, 6120, { orientation: 6, size: 2_600_000 + n }), `${n}.jpg`, "image/jpeg"),
  );
  const heavy = jobOf(HEMP, snapshotOf({ logo, photo: cover, additions }), [logo, cover, ...additions]);
  const files = new Map<string, Parcel>();
  for (const [sha256, bytes] of heavy.files) files.set(sha256, await pack(bytes));
  const { pdf, warnings } = await rendererWith({}).render(() => ({ ...heavy, files }));
  expect([warnings, pdf.length > 22 * 2_600_000]).toEqual([[], true]);
});

test("a lab's backlog holds up another lab for one certificate, and does not fill its queue", async () => {
  const renderer = rendererWith({ capacity: 3 });
  const rendered: number[] = [];
  await Promise.all(
    [1, 1, 1, 2].map((lab) => renderer.render(() => job, lab).then(() => rendered.push(lab))),
  );
  expect(rendered).toEqual([1, 2, 1, 1]);
});

test("a full queue refuses at once, and closing refuses those that wait", async () => {
  const renderer = rendererWith({ capacity: 2 });
  const waiting = Promise.allSettled([renderer.render(() => job), renderer.render(() => job)]);
  await expect(renderer.render(() => job)).rejects.toThrow("2 certificates are waiting");
  await renderer.close();
  expect(await waiting).toMatchObject(
    Array(2).fill({ reason: { status: 503, message: expect.stringContaining("is stopping") } }),
  );
});

test.skipIf(!hasPgrep)(
  "the process starts for a job, runs at low priority, and stops when idle",
  async () => {
    const renderer = rendererWith({ idleMs: 50 });
    expect(renderingProcesses()).toEqual([]);
    await renderer.render(() => job);
    expect(renderingProcesses().map((pid) => getPriority(pid))).toEqual([Math.max(10, getPriority())]);
    await vi.waitFor(() => expect(renderingProcesses()).toEqual([]), 10_000);
  },
);

test.skipIf(!hasPgrep)("a process that dies fails its job and is replaced (needs pgrep)", async () => {
  const renderer = rendererWith({});
  const doomed = renderer.render(() => job);
  while (renderingProcesses().length === 0) await new Promise(setImmediate);
  for (const pid of renderingProcesses()) process.kill(pid, "SIGKILL");
  await expect(doomed).rejects.toThrow();
  expect((await renderer.render(() => job)).warnings).toEqual([]);
});

/** A folder with a font whose last run of characters is replaced by one that no other font has. */
function folderWithFontFor(codePoint: number) {
  const font = readFileSync(
    createRequire(import.meta.url).resolve("@expo-google-fonts/inter/900Black/Inter_900Black.ttf"),
  );
  const cmap = font.readUInt32BE(font.indexOf("cmap") + 8);
  const subtables = Array.from(
    { length: font.readUInt16BE(cmap + 2) },
    (_, at) => cmap + font.readUInt32BE(cmap + 8 + 8 * at),
  );
  const format12 = subtables.find((at) => font.readUInt16BE(at) === 12) ?? 0;
  const lastRun = format12 + 4 + 12 * font.readUInt32BE(format12 + 12);
  font.writeUInt32BE(codePoint, lastRun);
  font.writeUInt32BE(codePoint, lastRun + 4);
  const folder = mkdtempSync(join(tmpdir(), "assay-fonts-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "extra.ttf"), font);
  return folder;
}

test("a font folder supplies a character that the system lacks", async () => {
  const rare = jobOf(HEMP, snapshotOf({}, { name: "\u{10abcd}" }));
  expect((await createRenderPdf([])(rare)).warnings).toHaveLength(1);
  expect(
    (await rendererWith({ fontDirs: [folderWithFontFor(0x10abcd)] }).render(() => rare)).warnings,
  ).toEqual([]);
  expect(() => createRenderer({ fontDirs: ["no/such/folder"] })).toThrow("no/such/folder does not exist");
});
