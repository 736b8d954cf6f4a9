import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inLabWords, reword } from "../../console/src/api/error-wording.ts";
import { changeRows, detailLines, valueText } from "../../console/src/audit/wording.ts";
import { BUILT_IN_CATALOG } from "../../src/rules/catalog/catalog.ts";
import { AssayError } from "../../src/sdk/index.ts";

const SERVER = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => readFileSync(`src/${name}`, "utf8"))
  .join("");

function refusal(error_code: string, error_message: string, error_details?: Record<string, string[]>) {
  const body = { success: false, error_code, error_message, error_details } as const;
  return reword(new AssayError({ status: 400, headers: new Headers() }, body)) as AssayError;
}

test.each([
  ["Edit it with enabled=true first.", "Switch it on first."],
  [
    "Send a number that is not negative, such as 12.5.",
    "Enter zero or more, without commas, such as 1200 or 12.5.",
  ],
  ["Send a real date as YYYY-MM-DD.", "Enter a real date, with a four-digit year."],
  [
    "Send the label_claim that label_tolerance is for.",
    "Enter the “Label claim” that “Label tolerance” is for.",
  ],
  ["moisture_percent must be below 100.", "“Moisture percent” must be below 100."],
  ["Use a name from /v0/compounds.", "Choose from the list."],
  ["Use the id of a method from /v0/labs/methods that is not archived.", "Choose from the list."],
  ["Submit results first.", "Enter results first."],
])("the server's %j reads %j", (message, words) => {
  // If the server's sentence changes, its rewording has to follow.
  expect(SERVER.includes(message)).toBe(true);
  expect(inLabWords(message)).toBe(words);
});

test("a person's own text is not reworded", () => {
  const message = 'unit_weight.csv has no column "batch_size".';
  expect(inLabWords(message)).toBe(message);
});

test("an error keeps its code, and names its fields as the screen does", () => {
  expect(refusal("missing_api_key", "Send your API key in the X-Service-APIKey header")).toMatchObject({
    code: "missing_api_key",
    message: "Your session has ended. Sign in again.",
  });
  expect(refusal("invalid_request", "file: No PNG.", { file: ["No PNG."] }).message).toBe("No PNG.");
  expect(refusal("invalid_request", "", { "samples.1.batch_size": ["Send a number."] }).message).toBe(
    "Sample 2, Batch size: Enter a number.",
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
