import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { statfs } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { backUpStore } from "../../src/platform/backup/back-up.ts";
import { backUpToPlace } from "../../src/platform/backup/back-up-to-place.ts";
import { backupPlace } from "../../src/platform/backup/place.ts";
import { restoreStore } from "../../src/platform/backup/restore.ts";
import { restoreFiles } from "../../src/platform/backup/restore-files.ts";
import { nameOf, prunable } from "../../src/platform/backup/retention.ts";
import { takeTurn } from "../../src/platform/database/store-settings.ts";
import { keyOf } from "../../src/platform/files/digest.ts";
import { openFileStore } from "../../src/platform/files/open-file-store.ts";
import { restore } from "../../src/restore.ts";
import { startServer } from "../../src/server.ts";
import { createApi } from "../support/api.ts";
import type { TestLab } from "../support/lab.ts";
import { freePort } from "../support/machine.ts";
import { useMailServer } from "../support/mail.ts";
import { newPerson } from "../support/people.ts";
import { useService } from "../support/service.ts";
import { sending } from "../support/uploads.ts";
import { eventually } from "../support/webhooks.ts";

vi.mock("node:fs/promises", async (original) => {
  const real = await original<typeof import("node:fs/promises")>();
  return { ...real, statfs: vi.fn(real.statfs) };
});

const masterKey = "a made-up master key, for tests alone";
const smtp = useMailServer();
const service = useService({ masterKey });
const scratch = mkdtempSync(join(tmpdir(), "assay-nightly-"));
afterAll(() => rmSync(scratch, { recursive: true }));

let count = 0;
const newPath = () => join(scratch, String(++count));
const emptyStore = () => ({ data: newPath(), masterKey });
const backupsIn = (place: string) => readdirSync(place).filter((name) => name.startsWith("assay-"));
const filesIn = (place: string) =>
  readdirSync(place, { recursive: true, encoding: "utf8" })
    .map((name) => join(place, name))
    .filter((path) => statSync(path).isFile());

let lab: TestLab;
let document: string;

beforeAll(async () => {
  lab = await service.newLab();
  const order = await lab.newOrder([{ name: "A secret strain" }]);
  const sent = sending(Buffer.from("A made-up manifest"), "manifest.txt");
  document = (await lab.ok.post(`/v0/labs/order/${order.id}/document`, {}, sent)).file.sha256;
});

describe("a place", () => {
  test("gets each file once, and alone restores the newest backup", async () => {
    const [place, target] = [newPath(), emptyStore()];
    expect(await backUpToPlace(place, service.options)).toMatchObject({ files: 1 });
    const { files, path } = await backUpToPlace(place, service.options);
    expect(files).toBe(0);
    expect(await restoreStore(place, target)).toMatchObject({ path, files: 1, lost_files: [] });
    const store = await openFileStore(join(target.data, "files"));
    expect(String(await store.read(document))).toBe("A made-up manifest");
    expect(await restoreFiles(place, await openFileStore(newPath()))).toEqual([document]);
  });

  test("does not take the backups of a trial restore for the store's own, but those after a move", async () => {
    const [place, trial, moved] = [newPath(), emptyStore(), emptyStore()];
    await backUpToPlace(place, service.options);
    await restore(place, { ...moved, nothingLost: true });
    const { path } = await backUpToPlace(place, moved);
    expect(await restore(place, trial)).toMatchObject({ path });
    await backUpToPlace(place, trial);
    await expect(restore(place, emptyStore())).rejects.toThrow(path);
  });

  test("with a damaged copy says so on a restore, and has it mended within 32 nights", async () => {
    const place = newPath();
    await backUpToPlace(place, service.options);
    writeFileSync(join(place, "files", keyOf(document)), "damaged");
    expect((await restoreStore(place, emptyStore())).lost_files).toMatchObject([{ sha256: document }]);

    vi.useFakeTimers({ toFake: ["Date"], now: Number.parseInt(document.slice(0, 2), 16) * 86_400_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect(await backUpToPlace(place, service.options)).toMatchObject({ files: 1 });
  });

  test("with a passphrase shows no record and no file's hash, and opens with no other", async () => {
    const [place, file] = [newPath(), newPath()];
    const secret = { backupPassphrase: "four made-up words here" };
    await backUpToPlace(place, { ...service.options, ...secret });
    await backUpStore(file, { ...service.options, ...secret });
    for (const path of [...filesIn(place), file]) {
      expect(path).not.toContain(document);
      expect(readFileSync(path, "latin1")).toMatch(/^age-encryption\.org\/v1\n/);
    }
    await expect(restoreStore(file, emptyStore())).rejects.toThrow("Set ASSAY_BACKUP_PASSPHRASE");
    const other = { ...service.options, backupPassphrase: "another" };
    await expect(backUpToPlace(place, other)).rejects.toThrow("does not open");
    expect(await restoreStore(place, { ...emptyStore(), ...secret })).toMatchObject({ files: 1 });

    writeFileSync(file, readFileSync(file).subarray(0, -1));
    await expect(restoreStore(file, { ...emptyStore(), ...secret })).rejects.toThrow(/damaged|incomplete/);
  });

  test("on a disk that is nearly full gets no backup, and loses none", async () => {
    const place = newPath();
    const { path } = await backUpToPlace(place, service.options);
    vi.mocked(statfs).mockResolvedValueOnce({ bavail: 4, blocks: 100, bsize: 4096 } as never);
    await expect(backUpToPlace(place, service.options)).rejects.toThrow("nearly full");
    expect(backupsIn(place)).toEqual([basename(path)]);
  });

  test("in a bucket needs a passphrase", () => {
    expect(() => backupPlace({ data: "data", backupTo: "s3://bucket" })).toThrow("must be encrypted");
  });
});

test("pruning keeps a week, a year's months and three upgrades, and no other store's backup is touched", () => {
  const on = (day: number, more = {}) => ({
    at: new Date(Date.UTC(2026, 0, day, 2)).toISOString(),
    store: "0123abcd",
    beforeUpgrade: false,
    ...more,
  });
  const nights = Array.from({ length: 450 }, (_, day) => on(day + 1));
  const upgrades = [1, 2, 3, 4].map((day) => on(day, { beforeUpgrade: true }));
  const untouched = [on(1, { store: "ffffffff" }), on(9000)];
  const names = [...nights, ...upgrades, ...untouched].map((backup) => nameOf(backup, false));
  const gone = prunable([...names, "notes.txt"], on(450));

  const monthEnds = [120, 151, 181, 212, 243, 273, 304, 334, 365, 396, 424];
  const kept = [...monthEnds, 444, 445, 446, 447, 448, 449, 450].map((day) => on(day));
  expect(names.filter((name) => !gone.includes(name))).toEqual(
    [...kept, ...upgrades.slice(1), ...untouched].map((backup) => nameOf(backup, false)),
  );
  expect(gone).not.toContain("notes.txt");
});

test("backups made by hand on one day do not push out the week's", () => {
  const on = (at: string) => ({ at: `2026-03-${at}:00:00.000Z`, store: "0123abcd", beforeUpgrade: false });
  const nameOn = (at: string) => nameOf(on(at), false);
  const byHand = [10, 11, 12, 13, 14, 15, 16, 17].map((hour) => `18T${hour}`);
  expect(prunable(["16T02", "17T02", ...byHand].map(nameOn), on("18T17"))).toEqual([nameOn("18T10")]);
});

describe("a server", () => {
  async function serve(more: object) {
    const server = await startServer({ ...service.options, ...smtp.options, ...more });
    onTestFinished(server.close);
    return async () => (await createApi(() => server.url, lab.key).ok.get("/v0/labs/service")).backups;
  }

  test("backs up with no option, one of several, and tells admins that the disk is the same", async () => {
    const admin = await newPerson(service, lab, "admin");
    const [place, metricsPort] = [join(service.options.data, "backups"), await freePort()];
    const [backups] = await Promise.all([
      serve({ backupTo: undefined, metricsPort }),
      serve({ backupTo: undefined }),
    ]);
    await eventually(async () =>
      expect(await backups()).toMatchObject({
        place,
        last_good: { place },
        problems: [{ code: "same_disk" }],
      }),
    );
    await eventually(() =>
      expect(smtp.to(admin.email)).toMatchObject([{ text: expect.stringContaining("same disk") }]),
    );
    expect(backupsIn(place)).toHaveLength(1);
    const metrics = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
    expect(metrics).toMatch(/^assay_backup_age_seconds \d/m);
  });

  test("says why a backup failed, in the console and by email", async () => {
    const admin = await newPerson(service, lab, "admin");
    const backupTo = newPath();
    writeFileSync(backupTo, "not a folder");
    const backups = await serve({ backupTo });
    await eventually(() => expect(smtp.to(admin.email).at(-1)?.text).toContain("The last backup failed"));
    expect((await backups()).problems[0]).toEqual({
      code: "failed",
      message: expect.stringContaining(backupTo),
    });
  });

  test("does not wait for a turn that was taken while the clock was ahead", async () => {
    const take = () => takeTurn(service.services.database, "test_turn", 60_000);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 86_400_000 });
    const ahead = [await take(), await take()];
    vi.useRealTimers();
    expect([...ahead, await take()]).toEqual([true, false, true]);
  });
});
