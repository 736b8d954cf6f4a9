import { expect, test } from "vitest";
import { clientResults } from "../../../src/rules/results/client-results.ts";
import { changedVerdicts, compareResults } from "../../../src/rules/results/compare.ts";
import { accepted, assay } from "../../support/results.ts";

test("a client sees everything but QC ids, tracker fields and notes for the regulator", () => {
  const submit = (info: object, keys: object) =>
    accepted({
      cannabinoids: assay(
        "%",
        {
          cbd: { value: "1", qualifiers: "J", ...keys },
          total_cbd: { label_claim: "1", limit: "5", ...keys },
        },
        { footnote: "Shown", unit_weight: 2, ...info },
      ),
    });
  const { status, status_reasons, categories } = submit({}, {});
  const secret = submit({ qc_blank_id: "B7", tracker_or_potency_status: 1 }, { regulatornotes: "Private" });
  expect(clientResults(secret)).toEqual({ status, status_reasons, categories });
});

const before = accepted({
  metals: assay(
    "ppb",
    { lead: { value: "600", limit: "500" }, zinc: "4", nickel: "1" },
    { method: "ICP-MS" },
  ),
});
const after = accepted({
  metals: assay(
    "ppb",
    { lead: { value: "60", limit: "500" }, zinc: "4.2", copper: "1" },
    { method: "ICP-MS" },
  ),
});

test("two revisions are compared row by row, down to what rounding hides", () => {
  const differences = compareResults(before, after);
  expect(differences.map(({ category, name, change }) => [category, name, change])).toEqual([
    [null, null, "changed"],
    ["metals", null, "changed"],
    ["metals", "lead", "changed"],
    ["metals", "zinc", "changed"],
    ["metals", "nickel", "removed"],
    ["metals", "copper", "added"],
  ]);
  expect(differences[2]).toMatchObject({ from: { text: "600", status: 2 }, to: { text: "60", status: 1 } });
  expect(differences[3]?.fields).toEqual([{ field: "value", from: "4", to: "4.2" }]);
  expect(compareResults(before, before)).toEqual([]);
});

test("changed verdicts leave out what changed in figure alone", () => {
  expect(changedVerdicts(before, after)).toEqual([
    { category: null, display_name: null, from: 2, to: 3 },
    { category: "metals", display_name: null, from: 2, to: 3 },
    { category: "metals", display_name: "Lead", from: 2, to: 1 },
  ]);
  expect(changedVerdicts(before, null).at(-1)).toEqual({
    category: "metals",
    display_name: "Lead",
    from: 2,
    to: null,
  });
});
