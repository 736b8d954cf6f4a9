import { expect, test } from "vitest";
import { accepted, assay, mergeInto, refused } from "../../support/results.ts";

const RANGE = { category: "metals", units: "ppm", lod: "0.01", loq: "0.03", max: "2", limit: "0.5" } as const;
const limits = ["lead", "arsenic"].map((name) => ({ ...RANGE, name, required: false }));
const context = { limitSets: [{ id: 1, name: "Metals", version: 1, limits }] };
const ND = { finding: "not_detected" };

test("dilution scales the range that is filled in, so ND no longer passes under a higher LOD", () => {
  expect(accepted({ metals: assay("ppm", { lead: ND }) }, context).status).toBe(1);
  const diluted = accepted({ metals: assay("ppm", { lead: ND }, { extra_dilution: 100 }) }, context);
  expect(diluted.row("lead")).toMatchObject({ lod: "1", loq: "3", max: "200", limit: "0.5", status: 3 });
  expect(diluted.status).toBe(3);
});

test("a submitted LOD is taken as it is", () => {
  const metals = assay("ppm", { lead: { ...ND, lod: "0.2" } }, { extra_dilution: "100" });
  expect(accepted({ metals }, context).row("lead")).toMatchObject({ lod: "0.2", loq: "3", status: 1 });
});

test("a submitted LOQ that forgets the dilution does not hide the diluted LOD", () => {
  const metals = assay("ppm", { lead: { ...ND, loq: "0.03" } }, { extra_dilution: "100" });
  expect(accepted({ metals }, context).codes).toEqual(["lod_above_loq", "undecided"]);
});

test("a dilution of zero is refused", () => {
  const faults = refused({
    metals: assay("ppm", { lead: { ...ND, extra_dilution: "0" } }, { extra_dilution: 0 }),
  });
  expect(faults.map(({ error_field }) => error_field)).toEqual(["extra_dilution", "extra_dilution"]);
});

test("a merge at another dilution leaves earlier results at theirs, unless it only corrects the dilution", () => {
  const earlier = { categories: { metals: assay("ppm", { lead: ND }, { extra_dilution: 100 }) } };
  const merged = (compounds: Record<string, object>) => {
    const patch = { categories: { metals: assay("ppm", compounds, { extra_dilution: 1 }) } };
    const { results } = mergeInto(mergeInto(null, earlier, context).set, patch, context);
    return results.categories.metals.compounds.map(({ lod }) => lod);
  };
  expect(merged({ arsenic: ND })).toEqual(["1", "0.01"]);
  expect(merged({})).toEqual(["0.01"]);
});
