import { expect, test } from "vitest";
import { levelsOf } from "../../../src/rules/results/judging/replicates.ts";
import { accepted, assay } from "../../support/results.ts";

/** The results of the first sample of a lot, given the categories of each. */
function inLot([own, ...others]: object[], context = {}) {
  const replicates = others.map((categories, index) => ({
    id: `other ${index}`,
    levels: levelsOf(accepted(categories).categories, undefined),
  }));
  return accepted(own, { replicates, ...context });
}

const thc = (d9_thc: string | object, info = {}) => ({
  cannabinoids: assay("%", { d9_thc, thca: "0" }, info),
});

test.each([
  [["2.1", "1.9"], "rpd", "10", 1],
  [["73.6", "66.5"], "rpd", "10.1356", 2],
  [["9", "10", "11"], "pct_rsd", "10", 1],
  [["8.9", "10", "11.1"], "pct_rsd", "11", 2],
  [["71.2", "74.8", "69.5", "72.5"], "pct_rsd", "3.1036", 1],
])("a lot with total THC of %j has a %s of %s, and the status %i", (values, statistic, value, status) => {
  const { cannabinoids } = inLot(values.map((one) => thc(one))).categories;
  expect(cannabinoids.info_fields).toMatchObject({
    [`tracker_or_thc_${statistic}_value`]: value,
    [`tracker_or_thc_${statistic}_status`]: status,
  });
  expect(cannabinoids.status).toBe(status === 2 ? 2 : 3);
});

test("totals are compared unrounded, across units, and the failure is explained", () => {
  const lot = [
    { cannabinoids: assay("%", { d9_thc: "1", thca: "10" }) },
    { cannabinoids: assay("mg/g", { d9_thc: "110", thca: "0" }) },
  ];
  expect(inLot(lot).status_reasons).toEqual([
    "Cannabinoids failed on the agreement of its field replicates in Total THC.",
  ]);
  const settings = { assume_default_units: false, total_thc_includes_d8: false, replicate_max_rpd: "15" };
  expect(inLot(lot, { settings }).replicates).toMatchObject([{ bound: "15", status: 1 }]);
});

test("the LOQ stands in for what was not detected", () => {
  const lot = [{ value: "0.12" }, { finding: "not_detected", loq: "0.10" }].map((d8_thc) => ({
    cannabinoids: assay("%", { d8_thc }),
  }));
  expect(inLot(lot).replicates).toMatchObject([{ name: "d8_thc", value: "18.1818" }]);
});

test("Oregon does not judge a product with under 5 mg of THC in a container", () => {
  const gummy = { unit_weight: "4", units_per_serving: "1", servings_per_container: "1" };
  const lot = [thc("0.1", gummy), thc("0.14", gummy)];
  expect(inLot(lot, { regulator: "or" }).replicates).toMatchObject([{ bound: null, status: 1 }]);
  expect(inLot(lot).replicates).toMatchObject([{ bound: "10", status: 2 }]);
});

test("a solvent counts only where the pair's mean is above half its limit", () => {
  const solvents = (acetone: string, ethanol: string) => ({
    solvents: assay("ppm", {
      acetone: { value: acetone, limit: "5000" },
      ethanol: { value: ethanol, limit: "5000" },
    }),
  });
  const { categories, replicates } = inLot([solvents("2000", "2700"), solvents("3000", "3300")]);
  expect(replicates).toMatchObject([{ name: "ethanol", value: "20", bound: "15", status: 2 }]);
  expect(categories.solvents).toMatchObject({
    status: 2,
    info_fields: { tracker_or_solvents_rpd_value: "20" },
  });
});
