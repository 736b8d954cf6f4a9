import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { codeBlocks } from "../support/code-blocks.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { findProgram } from "../support/machine.ts";
import { ASSAY } from "../support/program.ts";
import { useService } from "../support/service.ts";
import { jpeg, pdfSaying } from "../support/uploads.ts";
import { workbook } from "../support/workbook.ts";

const service = useService({ databaseUrl: undefined, outboundAllow: ["127.0.0.1/32"] });

const PAGES = readdirSync("docs").filter((name) => name.endsWith(".md"));
const jsonOf = (page: string) => codeBlocks(page, "json").map((block) => JSON.parse(block));
const [ONE_ROW_A_RESULT, ONE_ROW_A_SAMPLE, PREPARATION] = codeBlocks("importing.md", "csv");
const IN_PERCENT = { input_units: "%", report_units: "%" };

/** A page, words that single out one of its `sh` blocks, and what running that block must print. */
const SCRIPTS: [string, string, RegExp][] = [
  ["audit.md", "--head", /: intact/],
  ["backup.md", "mkdir", /: intact/],
  ["backup.md", "files restore", /Put 0 files back/],
  ["catalog.md", "compound add", /cbdpa/],
  ["client.md", "assay api", /"bud\.jpg".*,lead,/s],
  ["files.md", "curl", /"chromatogram\.pdf"/],
  ["importing.md", "results convert", /Submitted results.*Submitted results.*"lead"/s],
  ["importing.md", "aliases", /"Peak 7".*"Peak 7"/s],
  ["importing.md", "limitsets", /"Inhalables".*"lead"/s],
  ["importing.md", "results/export", /,lead,/],
  ["moving-in.md", "history import", /Would import 1 of 1.*Imported 1 of 1 samples, 1 with/s],
  ["people.md", "user create", /http:\S+#/],
  ["people.md", "user reset", /http:\S+#/],
  ["regulator.md", "regulator=or", /"010-DEMO".*"whsec_/s],
  ["regulator.md", "reports.csv", /,lead,/],
  ["regulator.md", "hemp_report", /,lacks/],
  ["results.md", "labs/sums", /"combined_thc"/],
  ["webhooks.md", "assay api", /"whsec_/],
];

/** The `sh` blocks that are not run here, and why. */
const NOT_RUN: [string, string, string][] = [
  ["backup.md", "move.tar", "needs PostgreSQL and S3, as in moving-house.test.ts"],
  ["client.md", "examples/", "runs in integrations.test.ts"],
  ["backup.md", "ASSAY_BACKUP_TO", "lists settings"],
  ["deployment.md", "ASSAY_PUBLIC_URL", "lists settings"],
  ["first-day.md", "assay serve", "never ends; its other commands run in install.test.ts"],
  ["webhooks.md", "assay serve", "never ends"],
  ["webhooks.md", "vitest", "is a test"],
];

describe("shell examples", () => {
  let lab: TestLab;
  let standIns: [string | RegExp, string][];
  let env: NodeJS.ProcessEnv;

  beforeAll(async () => {
    lab = await service.newLab();
    const id = await lab.newSample({ lims_id: "A-1" });
    await lab.submit(id, lead(12), { publish_data: true });
    const day = (await lab.read(id)).lab_data.date_published.slice(0, 10);
    const { head } = await lab.ok.get("/v0/labs/audit");
    standIns = [
      [/^export ASSAY_URL=.*\n/gm, ""],
      [/https:\/\/[\w.]+|http:\/\/127\.0\.0\.1:8080/g, service.url],
      [/\/var\/lib\/assay|\/safe\/place/g, "$ASSAY_DATA"],
      [/\/(backups|srv)\//g, ""],
      [/\d{4}ABC0001\.0001/g, id],
      [/2026-03-18|\$\(date \+%F\)/g, day],
      ["2026-03-01", day],
      ["--lab 1 history.csv", `--lab ${lab.id} history.csv`],
      ["client_id=3", `client_id=${lab.client.id}`],
      ["42:9f2c…", head],
    ];
    env = {
      PATH: process.env.PATH,
      ASSAY_DATA: service.options.data,
      ASSAY_URL: service.url,
      ASSAY_API_KEY: lab.key.api_key,
      ASSAY_API_SECRET: lab.key.api_secret,
      KEY: (await lab.newKey({ signing: false })).key.api_key,
    };
  });

  /** Runs a block beside the files that the pages name. Gives what it printed, then what it saved with `>`. */
  async function run(block: string) {
    const script = standIns.reduce((text, [example, real]) => text.replaceAll(example, () => real), block);
    expect(script, "An example must stay in its folder").not.toMatch(/\s\/(?!v0\/)/);

    const sheet = (...rows: string[][]) => workbook({ name: "Sheet 1", rows });
    const files = {
      "bud.jpg": jpeg(),
      "chromatogram.pdf": await pdfSaying("Chromatogram"),
      "history.csv": codeBlocks("moving-in.md", "csv")[0],
      "pdfs/2503OLD0412.0001.pdf": await pdfSaying("An old certificate"),
      "hplc.txt": "Sample\tAnalyte\tArea\tConc.\nA-1\tCBD\t9000\t250\n",
      "limits.xlsx": sheet(["Analyte", "Units", "Limit"], ["Lead", "ppm", "0.5"]),
      "metals.xlsx": sheet(["Sample", "Analyte", "Result", "Units"], ["A-1", "Lead", "120", "ppb"]),
      "pesticides.csv": "Sample,Analyte,Result,Units\nA-1,Myclobutanil,ND,ppm\n",
      "prep.csv": PREPARATION,
      "results.json": codeBlocks("results.md", "json")[0],
    };
    const cwd = await mkdtemp(join(service.options.data, "example-"));
    await mkdir(join(cwd, "pdfs"));
    for (const [name, content] of Object.entries(files)) await writeFile(join(cwd, name), content);

    const command = [process.execPath, ...ASSAY].map((word) => `'${word}'`).join(" ");
    const prelude = `assay() { ${command} "$@"; }\nsudo() { shift 2; "$@"; }\n`;
    const running = promisify(execFile)("sh", ["-ec", prelude + script], { cwd, env });
    running.child.stdin?.on("error", () => {}).end("y\n");
    const { stdout } = await running;
    const saved = [...script.matchAll(/> (\S+)/g)].map(([, name]) => readFile(join(cwd, name), "utf8"));
    return [stdout, ...(await Promise.all(saved))].join("");
  }

  test.for(SCRIPTS)("%s: %s", async ([page, words, printed], { skip }) => {
    const [block] = codeBlocks(page, "sh").filter((text) => text.includes(words));
    skip(words === "curl" && !findProgram("curl"), "needs curl");
    const first = words === "files restore" ? "assay backup /backups/assay-2026-03-18.tar\n" : "";
    expect(await run(first + block)).toMatch(printed);
  });

  test("none is forgotten", () => {
    const forgotten = PAGES.flatMap((page) =>
      codeBlocks(page, "sh")
        .filter((block) => /\bassay\b|\bcurl\b/.test(block))
        .filter(
          (block) => ![...SCRIPTS, ...NOT_RUN].some(([on, words]) => on === page && block.includes(words)),
        ),
    );
    expect(forgotten).toEqual([]);
  });
});

describe("examples of data", () => {
  async function draftOf(categories: object, sample: object = {}, lab?: TestLab) {
    lab ??= await service.newLab({ regulator: "or" });
    const id = await lab.newSample(sample);
    const { warnings } = await lab.submit(id, categories);
    const { lab_data_draft } = await lab.read(id);
    return { lab, path: `/v0/labs/sample/${id}`, warnings, ...lab_data_draft };
  }

  const [submission, printedThca, aflatoxinLimit] = jsonOf("results.md");

  test("results.md: the submission comes back as shown", async () => {
    const { categories } = await draftOf(submission.categories);
    expect(categories.cannabinoids.compounds).toContainEqual(expect.objectContaining(printedThca));
  });

  test("results.md: a limit on a total is judged", async () => {
    const compounds = [{ name: "b1", value: "21" }, aflatoxinLimit];
    const info_fields = { input_units: "ppb", report_units: "ppb" };
    expect(await draftOf({ mycotoxins: { info_fields, compounds } })).toMatchObject({ status: 2 });
  });

  test("results.md: hemp passes by its uncertainty", async () => {
    const info_fields = {
      ...IN_PERCENT,
      digits: 3,
      moisture_percent: 12,
      decision_rule: "subtract_uncertainty",
    };
    const limit = { name: "total_thc_dry", limit: "0.3", uncertainty: "0.06" };
    const compounds = [{ name: "d9_thc", value: "0.03" }, { name: "thca", value: "0.29" }, limit];
    const { categories } = await draftOf({ cannabinoids: { info_fields, compounds } });
    expect(categories.cannabinoids.totals.find(({ name }) => name === "total_thc_dry")).toMatchObject({
      status: 1,
      report: { text: "0.323" },
    });
  });

  test("results.md: default digits in a larger unit warn", async () => {
    const info_fields = { input_units: "ppm", report_units: "ppm" };
    const draft = await draftOf({ metals: { info_fields, compounds: [{ name: "lead", value: "0.55" }] } });
    expect(draft.categories.metals.compounds[0].report.text).toBe("0.550");
    expect(draft.warnings).toMatchObject([{ code: "coarse_rounding" }]);
  });

  test("limit-sets.md: the set judges a sample of its package", async () => {
    const lab = await service.newLab();
    const [limits] = jsonOf("limit-sets.md");
    const { limit_set } = await lab.ok.post("/v0/labs/limitsets", { name: "Example", limits });
    const offer = { name: "Safety", limit_set_ids: limit_set.id };
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", offer);
    const metals = { ...lead(0).metals, compounds: [{ name: "lead", value: "501" }] };
    expect(await draftOf({ metals }, { test_package_ids: [test_package.id] }, lab)).toMatchObject({
      status: 2,
    });
  });

  test("api.md: the failure", async () => {
    const { lab, path } = await draftOf(lead(1));
    expect((await lab.patch(path, { due_date: "soon" })).body).toEqual(jsonOf("api.md")[0]);
  });

  test("audit.md: the entry", async () => {
    const [{ seq, date_created, actor, subject, hash, ...alike }] = jsonOf("audit.md");
    const { lab, path } = await draftOf(lead(1), { batch_id: "B-17" });
    await lab.ok.patch(path, { batch_id: "B-71" });
    const [entry] = (await lab.ok.get(`${path}/audit`)).entries;
    expect(entry).toMatchObject({ ...alike, actor: { type: actor.type }, subject: { type: subject.type } });
    expect(Object.keys(entry).sort()).toEqual(Object.keys(jsonOf("audit.md")[0]).sort());
  });

  test("certificates.md: the draft check", async () => {
    const { metals } = lead(1);
    const signer = { signatory_name: "Lab Director", signature: `${service.url}/v0/absent.png` };
    const { lab, path } = await draftOf({
      metals: { ...metals, info_fields: { ...metals.info_fields, ...signer } },
    });
    expect(await lab.ok.get(`${path}/coa_draft/check`)).toEqual(jsonOf("certificates.md")[0]);
  });

  test.each([
    ["one row a result", ONE_ROW_A_RESULT, {}, { lead: "0.12", d9_thc: "below_loq" }],
    ["one row a sample", ONE_ROW_A_SAMPLE, {}, { lead: "120", thca: "21.3", percent_moisture: "10.7" }],
    [
      "a preparation",
      "Sample,Analyte,Area,Conc. (ug/mL)\nA-1,CBD,9000,250\n",
      { preparation: { filename: "prep.csv", bytes: PREPARATION } },
      { cbd: "20" },
    ],
  ])("importing.md: %s", async (_layout, bytes, more, expected) => {
    const lab = await service.newLab();
    await lab.newSample({ lims_id: "A-1" });
    const files = { file: { filename: "results.csv", bytes }, ...more };
    const { samples, problems } = await lab.ok.post("/v0/labs/results/import", {}, { files });
    expect(problems).toEqual([]);
    const compounds = Object.values<any>(samples[0].test_results.categories).flatMap(
      (assay) => assay.compounds,
    );
    expect(Object.fromEntries(compounds.map(({ name, value, finding }) => [name, value ?? finding]))).toEqual(
      expected,
    );
  });
});

test("every link to a section names one of its page's headings", () => {
  const read = (page: string) => readFileSync(join("docs", page), "utf8");
  const anchorOf = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const anchorsOf = (page: string) => (read(page).match(/(?<=^#+ ).*/gm) ?? []).map(anchorOf);
  const links = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\(([\w-]+\.md)?#([^)]+)\)/g)].map(([, target = page, anchor]) => ({
      page,
      target,
      anchor,
    })),
  );
  expect(links).not.toEqual([]);
  expect(links.filter(({ target, anchor }) => !anchorsOf(target).includes(anchor))).toEqual([]);
});
