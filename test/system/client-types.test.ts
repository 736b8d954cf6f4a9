import { spawnSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { codeBlocks } from "../support/code-blocks.ts";

const root = resolve(import.meta.dirname, "../..");

const submit = (info: string, compound: string, category = "metals") =>
  `assay.submitTestResults({ sample_id: "s", test_results: { categories: { ${category}: {
    info_fields: { ${info} }, compounds: [{ name: "lead", ${compound} }] } } } })`;
const PPB = 'input_units: "ppb", report_units: "ppb"';

/** Each call, and what the compiler must say of it. */
const MISTAKES: Record<string, [call: string, complaint: RegExp]> = {
  "wrong-unit": [submit('input_units: "%", report_units: "ppb"', 'value: "1"'), /'"%"' is not assignable/],
  "bare-number": [submit(PPB, "value: 1"), /'number' is not assignable to type 'string'/],
  "no-units": [submit('report_units: "ppb"', 'value: "1"'), /'input_units' is missing/],
  "foreign-info-field": [submit(`${PPB}, unit_weight: "1"`, 'value: "1"'), /'unit_weight' does not exist/],
  "unknown-category": [submit(PPB, 'value: "1"', "rocks"), /'rocks' does not exist/],
  "no-id": ["assay.getSample({})", /'sample_id' is missing/],
  "unknown-filter": ['assay.each("listSamples", { color: 1 })', /'color' does not exist/],
  "draft-for-client": [
    '(await assay.getOwnSample({ sample_id: "s" })).sample.lab_data_draft',
    /'lab_data_draft' does not exist/,
  ],
};

let folder: string;
let lines: string[];

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "assay-types-"));
  const using = (call: string) =>
    `import { AssayClient } from "assay-lims/client";\nconst assay = new AssayClient({ url: "" });\n${call};`;
  const files = {
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({
      extends: join(root, "examples/tsconfig.json"),
      compilerOptions: { rootDir: "/", typeRoots: [join(root, "node_modules/@types")] },
      include: [".", join(root, "examples")],
    }),
    "right.ts": using(submit(PPB, 'value: "1"')),
    "docs.ts": codeBlocks("client.md", "ts").join("\n"),
    ...Object.fromEntries(Object.entries(MISTAKES).map(([name, [call]]) => [`${name}.ts`, using(call)])),
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  const tsc = [join(root, "node_modules/typescript/bin/tsc"), "--pretty", "false", "--listFiles"];
  lines = spawnSync(process.execPath, tsc, { cwd: folder, encoding: "utf8" }).stdout.split("\n");
});
afterAll(() => rm(folder, { recursive: true, force: true }));

test.each(Object.entries(MISTAKES))("%s fails to compile", (name, [, complaint]) => {
  expect(lines.filter((line) => line.startsWith(`${name}.ts(`)).join("\n")).toMatch(complaint);
});

test("the same call done right compiles, as do the docs and the examples", () => {
  expect(lines).toContain(join(root, "examples/order-to-certificate.ts"));
  expect(lines.filter((line) => line.includes("error TS") && !(line.split(".ts(")[0] in MISTAKES))).toEqual(
    [],
  );
});
