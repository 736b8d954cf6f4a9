import { expect, test } from "vitest";
import { listColumns } from "../../src/lab/samples/lists/list-columns.ts";
import { listSamples } from "../../src/lab/samples/lists/sample-queries.ts";
import { wholeLab } from "../../src/platform/actor.ts";
import { migrate } from "../../src/platform/database/migrate.ts";
import { openRelease } from "../support/open-release.ts";

test.each(["0.16.0", "0.17.0"])("the samples of release %s can be filtered", async (release) => {
  const database = await openRelease(release);
  await migrate(database);

  const { items } = await listSamples(database.read, wholeLab(1), {});
  expect(items.some(({ released_status }) => released_status !== null)).toBe(true);
  for (const sample of items)
    expect(sample).toMatchObject({ ...listColumns(sample), published_at: sample.date_published });
});
