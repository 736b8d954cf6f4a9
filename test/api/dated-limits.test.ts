import { expect, test } from "vitest";
import { addDays } from "../../src/rules/dashboard/period.ts";
import { dayIn } from "../../src/rules/dates.ts";
import type { TestLab } from "../support/lab.ts";
import { hasPoppler, pdfText } from "../support/pdf.ts";
import { assay, rowIn } from "../support/results.ts";
import { useService } from "../support/service.ts";

const service = useService();

const leadLimit = (limit: string, keys = {}) => ({
  category: "metals",
  name: "lead",
  units: "ppm",
  limit,
  ...keys,
});

/** Gives a function that submits results for a new sample, received on a day, of a package that has the set. */
async function judgeBy(lab: TestLab, setId: number) {
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
    name: "Panel",
    limit_set_ids: setId,
  });
  return async (date_received: string, categories: object) => {
    const id = await lab.newSample({ date_received, test_package_ids: [test_package.id] });
    await lab.submit(id, categories);
    const { checks } = await lab.ok.get(`/v0/labs/sample/${id}/checks`);
    return {
      id,
      draft: (await lab.read(id)).lab_data_draft,
      expired: checks.filter(({ code }) => code === "limits_expired"),
    };
  };
}

test.skipIf(!hasPoppler)(
  "a sample is judged by the entries in force on the day it was received, and again if that day is corrected",
  async () => {
    const lab = await service.newLab();
    const mercury = { ...leadLimit("0.1"), name: "mercury" };
    const { limit_set } = await lab.ok.post("/v0/labs/limitsets", {
      name: "Metals",
      limits: [leadLimit("0.5", { citation: "Rule 1" }), mercury],
    });
    await lab.ok.patch(`/v0/labs/limitset/${limit_set.id}`, {
      valid_from: "2026-03-01",
      limits: [leadLimit("0.2", { citation: "Rule 2" })],
    });
    const judge = await judgeBy(lab, limit_set.id);
    const metals = { metals: assay("ppm", { lead: "0.3", mercury: "0.01" }) };

    const [before, on] = [await judge("2026-02-28", metals), await judge("2026-03-01", metals)];
    expect([before.draft.status, on.draft.status]).toEqual([1, 2]);
    expect(rowIn(on.draft, "mercury").limit).toBe("0.1");
    expect(before.draft.limit_sets).toEqual([
      { id: limit_set.id, name: "Metals", version: 2, in_force_on: "2026-02-28", citations: ["Rule 1"] },
    ]);

    await lab.ok.patch(`/v0/labs/sample/${before.id}`, { date_received: "2026-03-02" });
    const { sample } = await lab.ok.post(`/v0/labs/sample/${before.id}/publish`);
    expect(sample.status).toBe(2);
    const pdf = Buffer.from(await (await fetch(sample.coa.url)).arrayBuffer());
    expect(pdfText(pdf)).toContain(
      "Metals (version 2, as in force on 2026-03-02, valid from 2026-03-01): Rule 2",
    );
  },
);

test("an entry that is added without a date replaces those that have begun, for every sample not yet published", async () => {
  const lab = await service.newLab();
  const { limit_set } = await lab.ok.post("/v0/labs/limitsets", {
    name: "Metals",
    limits: [
      leadLimit("0.5", { valid_from: "2022-11-07", citation: "Rule 1" }),
      leadLimit("0.4", { valid_from: "2026-03-01", citation: "Rule 2" }),
      leadLimit("0.1", { valid_from: "2999-01-01" }),
    ],
  });
  const judge = await judgeBy(lab, limit_set.id);
  const metals = { metals: assay("ppm", { lead: "0.3" }) };
  const passing = await judge("2026-02-28", metals);
  const unjudged = await judge("2026-02-28", { metals: assay("ppm", { lead: "0.3", mercury: "0.3" }) });
  expect([passing.draft.status, unjudged.draft.status]).toEqual([1, 3]);

  const path = `/v0/labs/limitset/${limit_set.id}`;
  const edited = await lab.ok.patch(path, { limits: [...limit_set.limits, leadLimit("0.2")] });
  expect(edited.limit_set.limits).toEqual([limit_set.limits[2], leadLimit("0.2")]);
  for (const day of ["2026-02-28", "2026-03-01"]) {
    const { draft } = await judge(day, metals);
    expect([draft.status, draft.limit_sets[0].citations]).toEqual([2, undefined]);
  }
  for (const { id } of [passing, unjudged]) {
    expect((await lab.post(`/v0/labs/sample/${id}/publish`)).status).toBe(409);
    await lab.ok.post(`/v0/labs/sample/${id}/rejudge`);
    expect((await lab.ok.post(`/v0/labs/sample/${id}/publish`)).sample.status).toBe(2);
  }

  const history = [leadLimit("0.25"), leadLimit("0.15", { valid_from: "2026-06-01" })];
  for (const _time of [1, 2])
    expect((await lab.ok.patch(path, { limits: history })).limit_set.limits).toEqual(history);
});

test("entries that clash, dates that are wrong and an edit of a set that has changed are refused", async () => {
  const lab = await service.newLab();
  const create = (limits: object[]) => lab.post("/v0/labs/limitsets", { name: "Metals", limits });
  const day = { valid_from: "2026-03-01" };
  expect((await create([leadLimit("1", day), leadLimit("2", day)])).body.error_message).toContain(
    "listed twice",
  );
  expect((await create([leadLimit("1", { valid_from: "2026-02-30" })])).body.error_message).toContain(
    "valid_from",
  );
  expect(
    (await create([leadLimit("1", { ...day, valid_until: "2026-02-01" })])).body.error_message,
  ).toContain("valid_until");

  const made = await create([leadLimit("1"), leadLimit("2", day)]);
  const edit = (name: string) =>
    lab.patch(
      `/v0/labs/limitset/${made.body.limit_set.id}`,
      { name },
      { headers: { "if-match": made.headers.get("etag") ?? "" } },
    );
  expect([(await edit("First")).status, (await edit("Second")).status]).toEqual([200, 412]);
});

test("a pack becomes the lab's own set, and a table that has ended opens limits_expired until it has a successor", async () => {
  const lab = await service.newLab();
  const { limit_packs } = await lab.ok.get("/v0/labs/limitpacks");
  const pack = limit_packs.find(({ id }) => id === "ca-flower");
  expect(pack).toMatchObject({
    second_hand: true,
    known_to: "2022-11-07",
    notice: expect.stringContaining("not current law"),
  });
  const { limit_set } = await lab.ok.post("/v0/labs/limitpack/ca-flower/load");
  expect(limit_set.description).toContain("from 2026-10-01");

  const judge = await judgeBy(lab, limit_set.id);
  const pesticides = {
    pesticides: assay("ppm", {
      fipronil: { finding: "below_loq" },
      dacthal: "0",
      fenobucarb: "0",
      procymidone: "0",
    }),
  };
  const [last, late] = [await judge("2026-09-30", pesticides), await judge("2026-10-01", pesticides)];
  expect([last.draft.status, late.draft.status]).toEqual([2, 2]);
  expect(last.expired).toEqual([]);
  expect(late.expired).toMatchObject([
    { category: "pesticides", message: expect.stringContaining("ended on 2026-09-30") },
  ]);
  expect((await judge("2026-10-01", { metals: assay("ppm", { lead: "0.1" }) })).expired).toEqual([]);

  const limits = limit_set.limits
    .filter(({ valid_until }) => valid_until)
    .map(({ valid_from, valid_until, ...entry }) => entry);
  await lab.ok.patch(`/v0/labs/limitset/${limit_set.id}`, { valid_from: "2026-10-01", limits });
  expect((await judge("2026-10-01", pesticides)).expired).toEqual([]);
});

// At any hour, one of the two has another date than UTC.
test.each(["Pacific/Kiritimati", "Pacific/Pago_Pago"])(
  "limits end by the lab's own day in %s",
  async (time_zone) => {
    const lab = await service.newLab({ time_zone });
    const today = dayIn(time_zone, new Date());
    const yesterday = addDays(today, -1);
    const benzene = { ...leadLimit("2", { valid_until: today }), category: "solvents", name: "benzene" };
    const { limit_set } = await lab.ok.post("/v0/labs/limitsets", {
      name: "Ending",
      limits: [leadLimit("0.5", { valid_until: yesterday }), benzene],
    });
    const path = `/v0/labs/limitset/${limit_set.id}`;
    const { limit_sets } = await lab.ok.get("/v0/labs/limitsets");
    for (const { ended } of [limit_set, limit_sets[0], (await lab.ok.get(path)).limit_set])
      expect(ended).toEqual([{ category: "metals", valid_until: yesterday }]);
    expect((await lab.ok.post(`${path}/confirm`)).limit_set.limits).toEqual([leadLimit("0.5"), benzene]);
  },
);
