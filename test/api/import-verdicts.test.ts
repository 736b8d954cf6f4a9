import { describe, expect, test } from "vitest";
import { newBatch, newMethod } from "../support/quality.ts";
import { useService } from "../support/service.ts";

const service = useService();
const METHOD = {
  units: "ppm",
  analytes: [{ name: "lead", lod: "0.01", loq: "0.03" }],
  rules: [{ kind: "lcs", low: "70", high: "130", expected: "0.5" }],
};

async function scene(method: object = {}) {
  const lab = await service.newLab();
  const id = await lab.newSample({ lims_id: "A-1" });
  await newBatch(lab, await newMethod(lab, { ...METHOD, ...method }), [id]);
  async function send(bytes: string, form = {}) {
    const files = { file: { filename: "run.csv", bytes } };
    return (await lab.post("/v0/labs/results/import", { final_concentrations: true, ...form }, { files }))
      .body;
  }
  return { lab, send, metals: async () => (await lab.read(id)).lab_data_draft.categories.metals };
}

describe("an ND at a thousandfold dilution", () => {
  const RUN = "Sample,Analyte,Result,Units,Limit,Dilution\nA-1,Lead,ND,ppm,0.5,1000";
  const UNDECIDED = { compounds: [{ lod: "1", status: 3 }] };

  test("has its LOD scaled by the method's dilution, or by a profile's before that", async () => {
    const { lab, send, metals } = await scene({
      preparation: { mass_g: "1", volume_ml: "50", dilution: "10" },
    });
    await send(RUN, { submit: true });
    expect(await metals()).toMatchObject(UNDECIDED);

    const settings = { headings: ["Analyte", "Dilution"], nominal_dilution: "1000" };
    await lab.ok.post("/v0/labs/importprofiles", { name: "ICP", settings });
    await send(RUN, { submit: true });
    expect(await metals()).toMatchObject({ compounds: [{ lod: "0.01", status: 1 }] });
  });

  test("is asked about where the usual dilution is not known", async () => {
    const { send, metals } = await scene();
    expect(await send(RUN)).toMatchObject({
      samples: [],
      problems: [{ message: expect.stringContaining('"nominal dilution" option') }],
    });
    expect((await send(RUN, { nominal_dilution: "0" })).error_details).toHaveProperty("nominal_dilution");
    await send(RUN, { nominal_dilution: "10", submit: true });
    expect(await metals()).toMatchObject(UNDECIDED);
  });
});

test.each([
  ["Exp. Conc.", "0.46,1.0", "failed"],
  ["Exp. Conc.,Dil.", "0.46,0.05,10", "passed"],
  ["Exp. Conc.,Dil.", "0.46,1.0,10", "gives another amount"],
  ["Status", "0.2,Fail", "failed"],
  ["Status", "0.46,Fail", "no rule fails it"],
])("an LCS under %s with %s: %s", async (headings, cells, outcome) => {
  const { send } = await scene();
  const { batch, problems } = await send(
    `Sample,Analyte,Final Conc. (ppm),${headings}\nLCS,Lead,${cells}\nA-1,Lead,0.1`,
  );
  expect(problems[0]?.message ?? batch.status).toContain(outcome);
});

test("a Status of Fail is never stored as a Pass", async () => {
  const { send } = await scene();
  const run = (result: string) => `Sample,Analyte,Result (ppm),Limit,Status\nA-1,Lead,${result},0.5,Fail`;
  expect((await send(run("0.9"))).samples).toMatchObject([{ status: 2 }]);
  expect((await send(run("0.4"), { submit: true })).error_message).toContain("says that Lead fails");
});

test("an order's dates are settled by one of them, or by a choice", async () => {
  const lab = await service.newLab();
  async function dates(rows: string, form = {}) {
    const files = { file: { filename: "order.csv", bytes: `Name,Harvest date\n${rows}` } };
    const { body } = await lab.post("/v0/labs/samples/import", { type_id: 1, ...form }, { files });
    return body.samples.map(({ production_date }) => production_date);
  }
  expect(await dates("Mint,3/4/2026\nLime,3/14/2026")).toEqual(["2026-03-04", "2026-03-14"]);
  expect(await dates("Mint,3/4/2026")).toEqual([]);
  expect(await dates("Mint,3/4/2026", { date_order: "day_first" })).toEqual(["2026-04-03"]);
});
