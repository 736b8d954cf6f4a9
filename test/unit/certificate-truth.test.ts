import { expect, test } from "vitest";
import { composeCertificate } from "../../src/lab/certificates/document/compose.ts";
import { createRenderPdf } from "../../src/lab/certificates/pdf/render-pdf.ts";
import { saysTheSame } from "../../src/lab/publishing/freeze.ts";
import { FULL_PANEL, jobOf, resultsOf, snapshotOf } from "../support/certificate-cases.ts";
import { gummy } from "../support/gummy.ts";
import { lead } from "../support/lab.ts";
import { hasPoppler, pdfPages } from "../support/pdf.ts";
import { assay } from "../support/results.ts";

const compose = (categories: object, sample = {}) =>
  composeCertificate(snapshotOf({}, sample), resultsOf(categories));

test("page one names each screen for contaminants that had no limits", () => {
  const { notices, summary } = compose({
    ...gummy(),
    ...lead(1),
    solvents: assay("ppm", { benzene: "900" }),
  });
  expect(notices.map(({ title, lines }) => [title, ...lines])).toEqual([
    ["Why this is not a pass", "Residual Solvents found Benzene, with no limit to judge by."],
    ["Not assessed", "No limits, so not assessed: Residual Solvents."],
  ]);
  expect(summary.find(({ title }) => title === "Residual Solvents")?.verdict.label).toBe("Not assessed");
});

test("and a contaminant found beside limited ones, unless its group has a limit", () => {
  const pesticides = assay("ppm", {
    spinosyn_a: "0.01",
    spinosyn_d: "0.01",
    spinosad: { limit: "1" },
    captan: "9",
  });
  expect(compose({ pesticides }).notices[0]?.lines).toEqual([
    "Pesticides found Captan, with no limit to judge by.",
  ]);
});

test("the counts that are printed are those that the figures used", () => {
  const { facts } = compose(gummy({}, { units_per_serving: 1, servings_per_container: 10 }), {
    servings_per_container: "20",
  });
  expect(facts).toContainEqual({ label: "Servings", text: "10" });
});

test("a limit of zero that has words prints as the words", () => {
  const microbials = assay("cfu/g", {
    salmonella: { finding: "not_detected", limit: "0", limit_text: "Absent" },
  });
  expect(compose({ microbials }).assays[0]?.tables[0]?.rows[0]?.cells).toEqual(["ND", "Absent"]);
});

test.skipIf(!hasPoppler)("every later page is headed by the sample's id", async () => {
  const [, ...later] = pdfPages((await createRenderPdf([])(jobOf(FULL_PANEL))).pdf);
  expect(later.length).toBeGreaterThan(1);
  for (const page of later)
    expect(page.trim().split("\n")[0]).toMatch(/Harvest Moon +Sample 2603EXA0042.0001/);
});

test.each([
  [{ name: "A" }, { name: "A", purpose: null, approvals: [] }, true],
  [{ name: "A" }, { name: "A", purpose: "retest" }, false],
  [{ count: 0 }, {}, false],
  [{ files: [{ id: 1 }] }, { files: [] }, false],
])("whether the snapshots %j and %j say the same is %s", (a, b, same) => {
  expect([saysTheSame(a, b), saysTheSame(b, a)]).toEqual([same, same]);
});
