import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { lead } from "../support/lab.ts";
import { assay } from "../support/program.ts";
import { newBatch, newMethod } from "../support/quality.ts";
import { useService } from "../support/service.ts";

const cwd = mkdtempSync(join(tmpdir(), "assay-results-"));
afterAll(() => rmSync(cwd, { recursive: true }));

function file(name: string, content: string): string {
  writeFileSync(join(cwd, name), content);
  return name;
}

describe("assay results convert", () => {
  test("prints only JSON on standard output, and what it left out on standard error", async () => {
    const name = file("metals.csv", "Analyte;Result\nPb;0,5\nPeak 7;1\nArsenic;NT");
    const { code, stdout, stderr } = await assay(
      ["results", "convert", name, "--units", "ppm", "--category", "Metals", "--alias", "Peak 7=zinc"],
      { cwd },
    );
    expect(code).toBe(0);
    expect(JSON.parse(stdout).categories.metals.compounds).toEqual([
      { name: "lead", value: "0.5" },
      { name: "zinc", value: "1" },
    ]);
    expect(stderr).toContain('metals.csv, row 4, column "Result": "Arsenic" is NT');
  });

  test.each([
    [
      file("bad.csv", 'Analyte,Result (ppb)\nLead,"1,234"'),
      'bad.csv, row 2, column "Result (ppb)": "1,234" is ambiguous',
    ],
    ["missing.csv", "Cannot read missing.csv: there is no such file"],
  ])("fails on %s and prints no JSON", async (name, cause) => {
    expect(await assay(["results", "convert", name], { cwd })).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  });
});

describe("assay results import", () => {
  const service = useService();

  async function scene() {
    const lab = await service.newLab();
    const id = await lab.newSample({ lims_id: "A-1" });
    await lab.submit(id, lead(12));
    const env = {
      ASSAY_URL: service.url,
      ASSAY_API_KEY: lab.key.api_key,
      ASSAY_API_SECRET: lab.key.api_secret,
    };
    const run = (args: string[], input = "") => assay(["results", "import", ...args], { cwd, env, input });
    return { lab, id, run, draft: async () => (await lab.read(id)).lab_data_draft };
  }

  const metals = file("icp.csv", "Sample,Lead (ppb)\nA-1,600");
  const potency = file("hplc.csv", "Sample,CBD (%)\nA-1,5");

  test("keeps each file, and with --batch takes its controls too", async () => {
    const { lab, id, run } = await scene();
    await run([potency, "--yes"]);
    const rules = [{ kind: "lcs", low: "70", high: "130", expected: "500" }];
    const batch = await newBatch(lab, await newMethod(lab, { rules, units: "ppb" }), [id]);
    const name = file("run.csv", "Sample,Lead (ppb)\nLCS,300\nA-1,20");
    const { stdout } = await run([name, "--batch", String(batch.id), "--yes"]);
    expect(stdout).toContain("is failed.\n  LCS, Lead: recovery 60 %");
    const { revisions } = await lab.ok.get(`/v0/labs/sample/${id}/revisions`);
    expect(revisions.flatMap(({ source_files }) => source_files)).toMatchObject([
      { filename: name },
      { filename: potency },
    ]);
  });

  test("takes a rerun's controls without --batch, from whichever file has them", async () => {
    const { lab, id, run, draft } = await scene();
    const rules = [{ kind: "lcs", low: "70", high: "130", expected: "500" }];
    await newBatch(lab, await newMethod(lab, { rules, units: "ppb" }), [id]);
    await run([file("first.csv", "Sample,Lead (ppb)\nLCS,480\nA-1,900"), "--yes"]);
    const { revision } = await draft();
    const rerun = [
      file("rerun.csv", "Sample,Lead (ppb)\nA-1,90"),
      file("qc.csv", "Sample,Lead (ppb)\nLCS,50"),
      "--yes",
    ];
    expect((await run([...rerun, "--partial"])).stderr).toContain("why it was run again");
    expect((await run([...rerun, "--skip", "qc.csv"])).stderr).toContain("with --keep-controls");
    expect((await draft()).revision).toBe(revision);
    expect((await run([...rerun, "--reason", "Carryover"])).stdout).toContain(
      "is failed.\n  LCS, Lead: recovery 10 %",
    );
  });

  test("stores a file of more than 500 samples", async () => {
    const { lab, run } = await scene();
    const ids: string[] = [];
    for (let order = 0; order < 6; order++)
      ids.push(...(await lab.newOrder(Array(90).fill({}))).samples.map(({ id }) => id));
    const name = file("year.csv", `Sample,Lead (ppb)\n${ids.map((id) => `${id},5`).join("\n")}`);
    expect((await run([name, "--yes"])).stdout).toContain("Submitted results for 540 samples");
    expect((await lab.read(ids[539])).lab_data_draft.revision).toBe(1);
  });

  test("shows what it would replace, and submits only on a yes", async () => {
    const { id, run, draft } = await scene();
    const unanswered = await run([metals]);
    expect(unanswered).toMatchObject({ code: 1, stderr: expect.stringContaining("Nothing was submitted") });
    expect(unanswered.stdout).toMatch(/FAILS[\s\S]*lead +600[\s\S]*replaces lead value: 12 ppb/);
    expect((await draft()).revision).toBe(1);

    expect(await run([metals, potency], "y\n")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(`[1/1] ${id}: revision 2`),
    });
    expect(Object.keys((await draft()).categories)).toEqual(["metals", "cannabinoids"]);
  });

  test("submits nothing where files disagree or one has a problem, unless told to go on", async () => {
    const { run, draft } = await scene();
    const stranger = file("other.csv", "Sample,CBD (%)\nB-9,5");
    expect((await run([metals, file("again.csv", "Sample,Pb (ppb)\nA-1,1"), "--yes"])).stderr).toContain(
      'has Lead twice, here and in row 2 of "icp.csv"',
    );
    expect((await run([metals, stranger, "--yes"])).stderr).toContain(
      'other.csv, row 2: No sample has "B-9"',
    );
    expect((await draft()).revision).toBe(1);

    expect((await run([metals, stranger, "--yes", "--partial"])).code).toBe(1);
    expect((await draft()).revision).toBe(2);
  });
});
