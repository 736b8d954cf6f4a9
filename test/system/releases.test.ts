import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { parse } from "csv-parse/sync";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { MIGRATIONS } from "../../src/platform/database/migrations/index.ts";
import { dayIn } from "../../src/rules/dates.ts";
import { createApi } from "../support/api.ts";
import { apiShape } from "../support/api-shape.ts";
import { lead } from "../support/lab.ts";
import { FROM_CONSOLE } from "../support/people.ts";
import { createDatabase } from "../support/postgres.ts";
import { createStage, type Stage } from "../support/stage.ts";
import { ask } from "../support/whole-lab.ts";

const RELEASES = "test/fixtures/releases";
const postgres = inject("postgresUrl");

function migrationsIn(data: string): number {
  const db = new Sqlite(join(data, "assay.sqlite"));
  const count = db.prepare("select count(*) from migrations").pluck().get() as number;
  db.close();
  return count;
}

/** Programs go by the blockers' codes, and by the headings of a CSV. Order and advice may change, and columns be added. */
function byCodes(answer: any): object {
  if (typeof answer.body === "string")
    return { ...answer, body: parse(answer.body, { bom: true, columns: true }) };
  const codes = (key: string, value: any) =>
    key === "blockers" ? value.map(({ code }) => code).sort() : value;
  return JSON.parse(JSON.stringify(answer, codes));
}

/** The changelog's changes to a CSV: a time is the lab's, and a sample with no verdict says its state. */
function upgraded(kept: any, zone: string): object {
  if (!Array.isArray(kept.body)) return kept;
  const isSameTime = (then: string) => (now: string) =>
    now === dayIn(zone, then) || Date.parse(now) === Date.parse(then);
  const body = kept.body.map((row) => ({
    ...row,
    ...(row.date_published && { date_published: expect.toSatisfy(isSameTime(row.date_published)) }),
    ...("order_status" in row &&
      row.status === "" && { status: expect.stringMatching(/^(Published|Withdrawn|$)/) }),
  }));
  return { ...kept, body };
}

describe.each(readdirSync(RELEASES))("what release %s left behind", (version) => {
  const folder = join(RELEASES, version);
  const { ids, person, answers, api } = JSON.parse(
    String(gunzipSync(readFileSync(join(folder, "expected.json.gz")))),
  );

  // A day's report was kept without a date, which means today.
  const { time_zone } = answers[0].body.lab;
  const dayKept = dayIn(time_zone, answers.find(({ body }) => body.order).body.order.date_created);

  async function expectWhole(stage: Stage) {
    await stage.start();
    expect(answers.flatMap(({ files }) => files).length).toBeGreaterThan(0);
    for (const answer of answers) {
      const fields = answer.path.endsWith("/regulator_reports.csv") ? { date: dayKept } : answer.fields;
      const kept = upgraded(byCodes(answer), time_zone);
      expect(byCodes(await ask(stage, { ...answer, fields }))).toMatchObject(kept);
    }
    await createApi(() => stage.urlOf(0), null, FROM_CONSOLE).ok.post("/v0/session", person);

    const lab = createApi(() => stage.urlOf(0), answers[0].key);
    // Neither new fields of the snapshot nor judging again may make an unchanged certificate look changed.
    for (const id of ids.slice(1)) {
      const { sample } = await lab.ok.get(`/v0/labs/sample/${id}`);
      if (!sample.lab_data || sample.queue !== null) continue;
      expect((await lab.ok.post(`/v0/labs/sample/${id}/publish`)).sample.lab_data).toEqual(sample.lab_data);
    }
    const more = { test_results: { categories: lead(7) }, publish_data: true };
    expect(await lab.ok.patch(`/v0/labs/sample/${ids[1]}/test_results`, more)).toMatchObject({
      revision: 3,
      published: true,
    });
    expect((await stage.run("audit", "verify")).code).toBe(0);
  }

  test("its data folder opens whole, and work goes on in it", async () => {
    const stage = await createStage(undefined, { ASSAY_BACKUP_TO: "" });
    onTestFinished(stage.remove);
    cpSync(join(folder, "data"), stage.data, { recursive: true });
    const isBehind = migrationsIn(stage.data) < MIGRATIONS.length;
    expect((await stage.run("lab", "list")).stderr.includes("from an earlier release")).toBe(isBehind);
    await expectWhole(stage);
    const files = readdirSync(stage.data, { recursive: true });
    expect(files.join().includes("before-upgrade")).toBe(isBehind);
  });

  test("its backup restores without the master key", async () => {
    const stage = await createStage(undefined, { ASSAY_MASTER_KEY: "" });
    onTestFinished(stage.remove);
    expect((await stage.run("restore", join(folder, "backup.tar"))).stdout).toContain("Void in lab");
    expect((await stage.run("audit", "verify")).stdout).toContain(": intact");
  });

  test("its backup restores whole into SQLite", async () => {
    const stage = await createStage();
    onTestFinished(stage.remove);
    expect(await stage.run("restore", "--nothing-lost", join(folder, "backup.tar"))).toMatchObject({
      code: 0,
    });
    await expectWhole(stage);
  });

  test.skipIf(!postgres)("its backup restores whole into PostgreSQL", async () => {
    const stage = await createStage(await createDatabase(postgres));
    onTestFinished(stage.remove);
    expect(await stage.run("restore", "--nothing-lost", join(folder, "backup.tar"))).toMatchObject({
      code: 0,
    });
    await expectWhole(stage);
  });

  test("all of its API is still offered, and none of its routes demands more", () => {
    const { offered, demanded } = apiShape({ inlined: true });
    const now = new Set(offered);
    expect(api.offered.filter((line) => !now.has(line))).toEqual([]);
    const wasThere = (line: string) => api.offered.some((old) => old.startsWith(`${line.split(" ")[0]}: `));
    expect(demanded.filter((line) => wasThere(line) && !api.demanded.includes(line))).toEqual([]);
  });
});
