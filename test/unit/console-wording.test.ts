import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { forDisplay, withFieldLabels } from "../../console/src/api/error-wording.ts";
import { changeRows, detailLines, valueText } from "../../console/src/audit/wording.ts";
import { inParts } from "../../console/src/samples/bulk/in-parts.ts";
import { BUILT_IN_CATALOG } from "../../src/rules/catalog/catalog.ts";
import { AssayError } from "../../src/sdk/index.ts";

function refusal(error_code: string, error_message: string, error_details?: Record<string, string[]>) {
  const body = { success: false, error_code, error_message, error_details } as const;
  return forDisplay(new AssayError({ status: 400, headers: new Headers() }, body)) as AssayError;
}

test("a field that a message names gets its label", () => {
  expect(withFieldLabels("Give the label_claim that label_tolerance is for.")).toBe(
    "Give the “Label claim” that “Label tolerance” is for.",
  );
});

test("no sentence about results, limits or checks names a field that has no label", () => {
  const sentences = ["rules/results", "rules/checks", "rules/qc", "lab/submissions", "lab/imports"]
    .flatMap((folder) =>
      readdirSync(`src/${folder}`, { recursive: true }).map((name) => `src/${folder}/${name}`),
    )
    .filter((path) => path.endsWith(".ts"))
    .flatMap(
      (path) =>
        readFileSync(path, "utf8").match(/(?<=[ ([])(?:"\w[^"`\n]* [^"`\n]*\."|`[\w$][^`\n]* [^`\n]*\.`)/g) ??
        [],
    );
  const names = sentences
    .map((sentence) => withFieldLabels(sentence.slice(1, -1).replace(/\$\{.*?\}/g, "X")))
    .flatMap((sentence) => sentence.match(/\b[a-z]+(?:_[a-z]+)+\b/g) ?? []);
  expect(sentences.join()).toContain("set extra_dilution");
  // Only a program can send what these messages refuse.
  expect([...new Set(names)].sort()).toEqual(["day_first", "month_first", "profile_settings"]);
});

test("work that skipped every sample is not said to be done", async () => {
  const message = "A-1 has been received.";
  const send = async () => ({
    warnings: [{ code: "sample_skipped", message, error_category: null, error_field: null }],
  });
  await expect(inParts(["A-1"], send)).rejects.toThrow(`Nothing was done. ${message}`);
  expect((await inParts(["A-1", "A-2"], send)).warnings[0]).toBe("Skipped 1 of 2.");
});

test("a person's own text is not reworded", () => {
  const message = 'unit_weight.csv from lot_id@farm.example has no column "batch_size".';
  expect(withFieldLabels(message)).toBe(message);
});

test("an error names its fields as the screen does", () => {
  expect(refusal("invalid_request", "file: No PNG.", { file: ["No PNG."] }).message).toBe("No PNG.");
  expect(refusal("invalid_request", "", { "samples.1.batch_size": ["Give a number."] }).message).toBe(
    "Sample 2, Batch size: Give a number.",
  );
});

test("the history gives names for ids", () => {
  const packages = [
    { id: 1, name: "Potency" },
    { id: 2, name: "Metals" },
  ];
  expect(valueText("test_package_ids", [2, 1], packages)).toBe("Metals, Potency");
  expect(valueText("test_package_ids", [], packages)).toBe("none");
});

test("the history names a limit, and the part of it that moved", () => {
  const from = { units: "ppm", limit: "0.5", lod: "0.01" };
  const changes = { "limits.metals.lead@2026-12-30": { from, to: { ...from, lod: "0.02" } } };
  expect(changeRows(changes, BUILT_IN_CATALOG)).toEqual([
    { label: "Lead (Heavy Metals) from 2026-12-30, LOD", field: "lod", from: "0.01", to: "0.02" },
  ]);
});

test("the history shows only the entries of a method's lists that moved", () => {
  const [blank, lead] = [{ kind: "blank" }, { name: "lead", loq: "0.03" }];
  const changes = {
    rules: { from: [blank, { kind: "lcs", low: "80" }], to: [{ kind: "lcs", low: "70" }] },
    analytes: { from: [lead, { name: "arsenic", loq: "0.03" }], to: [{ name: "arsenic", loq: "0.3" }, lead] },
  };
  expect(changeRows(changes, BUILT_IN_CATALOG)).toMatchObject([
    { label: "Rules, lcs, Low", from: "80", to: "70" },
    { label: "Rules, blank", from: blank, to: null },
    { label: "Analytes, Arsenic, LOQ", from: "0.03", to: "0.3" },
  ]);
});

test.each([
  ["metrc.edited", { replaced: ["vendor_key", "user_key"] }, ["Replaced: Vendor key, User key"]],
  ["sample.approved", { categories: ["metals", "solvents"] }, ["Heavy Metals, Residual Solvents"]],
  [
    "sample.checks_overridden",
    { checks: [{ code: "undecided", message: "Lead is undecided." }] },
    ["Lead is undecided."],
  ],
  ["sample.custody_recorded", { event: "aliquot", weight: "0.5", location: null }, ["Aliquot taken · 0.5 g"]],
  ["sample.custody_recorded", { event: "moved", location: "Vault A" }, ["Moved · Vault A"]],
])("the history says what %s was about", (action, details, lines) => {
  expect(detailLines({ action, details })).toEqual(lines);
});
