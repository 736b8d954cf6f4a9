import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { createApi } from "../support/api.ts";
import { metals, tryPublishing } from "../support/quality.ts";
import { createStage } from "../support/stage.ts";

const FIXTURE = "test/fixtures/upgrades/0.17.0-verdicts";

test("an upgrade marks what would no longer pass, and suspends only what QC or an edit has overturned", async () => {
  const { key, ids, replicate_batch } = JSON.parse(readFileSync(`${FIXTURE}.json`, "utf8"));
  const stage = await createStage();
  onTestFinished(stage.remove);
  expect((await stage.run("restore", "--nothing-lost", `${FIXTURE}.tar`)).code).toBe(0);
  await stage.start();
  const lab: any = createApi(() => stage.urlOf(0), key);
  const read = async (name: string) => (await lab.ok.get(`/v0/labs/sample/${ids[name]}`)).sample;
  async function standing(name: string) {
    const { reissue_causes, suspended } = await read(name);
    return [name, ...reissue_causes.map(({ code }) => code), ...(suspended ? ["suspended"] : [])].join(" ");
  }

  expect(await Promise.all(Object.keys(ids).map(standing))).toEqual([
    "sound",
    "declared new_rules",
    "blunt new_rules",
    "impossible new_rules",
    "draft",
    "invalidated qc_fallen suspended",
    "edited no_longer_passes outdated suspended",
    "renamed outdated",
    "exempt",
    "primary",
    "replicate",
  ]);
  expect((await read("draft")).draft_status).toBe(3);
  expect((await lab.ok.get(`/v0/labs/batch/${replicate_batch}/affected`)).affected).toMatchObject([
    { sample_id: ids.primary },
  ]);

  /** The report's verdict, and what stops it besides the lab's and the sample's ids. */
  async function reported(name: string) {
    const { report } = await lab.ok.get(`/v0/labs/sample/${ids[name]}/regulator_report`);
    const codes = report.blockers.map(({ code }) => code).filter((code) => !/regulator|license/.test(code));
    return [report.status, ...codes];
  }
  expect(await Promise.all(["sound", "exempt", "blunt", "renamed"].map(reported))).toEqual([
    [1],
    [1],
    [null, "needs_reissue"],
    [1, "needs_reissue"],
  ]);

  const { samples } = await lab.ok.get("/v0/labs/samples", { reissue_cause: "new_rules" });
  expect(samples.map(({ name }) => name)).toEqual(["impossible", "blunt", "declared"]);
  const letStand = (sample_ids: string) =>
    lab.post("/v0/labs/samples/let_stand", { sample_ids, reason: "Sold" });
  expect([
    (await letStand(ids.edited)).status,
    (await letStand(`${ids.blunt},${ids.impossible}`)).status,
  ]).toEqual([400, 200]);
  expect((await read("blunt")).needs_reissue).toBe(false);
  expect(await reported("blunt")).toEqual([1]);
  expect((await lab.ok.post(`/v0/labs/sample/${ids.declared}/publish`)).sample).toMatchObject({
    status: 2,
    needs_reissue: false,
  });

  // The old revision's figure is known to be the invalidated batch's.
  await lab.ok.post(`/v0/labs/sample/${ids.invalidated}/test_results`, {
    test_results: { categories: metals({ lead: "0.1" }) },
  });
  expect(await tryPublishing(lab, ids.invalidated)).toEqual(["qc_not_passed"]);
  expect((await stage.run("audit", "verify")).code).toBe(0);
});
