import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { codeBlocks } from "../support/code-blocks.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { findProgram } from "../support/machine.ts";
import { ASSAY, assay, IS_BUILT } from "../support/program.ts";
import { useService } from "../support/service.ts";
import { png } from "../support/uploads.ts";

const service = useService();
const python = findProgram("python3");
const inRepository = (path: string) => resolve(import.meta.dirname, "../..", path);

let lab: TestLab;
let env: Record<string, string>;
let cwd: string;

beforeAll(async () => {
  lab = await service.newLab();
  env = { ASSAY_URL: service.url, ASSAY_API_KEY: lab.key.api_key, ASSAY_API_SECRET: lab.key.api_secret };
  cwd = service.options.data;
});

async function run(program: string, ...args: string[]) {
  const options = { cwd, env: { ...process.env, ...env, no_proxy: "127.0.0.1" } };
  return (await promisify(execFile)(program, args, options)).stdout;
}

async function expectCertificate(output: string) {
  const [, id, filename] = /^Published (\S+): total THC 19\.53 %\nSaved (\S+)$/m.exec(output) ?? [];
  expect(id, output).toBeDefined();
  expect(await lab.read(id)).toMatchObject({ status: 1, coa: { filename } });
  expect(await readFile(join(cwd, filename), "latin1")).toMatch(/^%PDF-/);
}

describe("Node", () => {
  test("the example takes a sample to its certificate", async () => {
    // The build is reached as a user reaches it, by the package's name; the source needs a path mapping.
    const mapping = IS_BUILT ? [] : ["--tsconfig", inRepository("examples/tsconfig.json")];
    const tsx = inRepository("node_modules/tsx/dist/cli.mjs");
    await expectCertificate(
      await run(process.execPath, tsx, ...mapping, inRepository("examples/order-to-certificate.ts")),
    );
  });

  test("the code on the signing page is accepted", async () => {
    const [code] = codeBlocks("signing.md", "js");
    expect(await run(process.execPath, "--input-type=module", "-e", code)).toBe('{"success":true}\n');
  });
});

describe.skipIf(!python)("Python (needs python3)", () => {
  test("the example takes a sample to its certificate", async () => {
    await expectCertificate(await run(python, inRepository("examples/order_to_certificate.py")));
  });

  test("the code on the signing page is accepted", async () => {
    await writeFile(join(cwd, "sign.py"), codeBlocks("signing.md", "python")[0]);
    expect(await run(python, "sign.py")).toBe('{"success":true}\n');
  });
});

describe("assay api", () => {
  const api = (args: string[], input?: string) => assay(["api", ...args], { env, cwd, input });

  test("sends text, standard input and uploads, and prints JSON and CSV", async () => {
    const id = await lab.newSample();
    const path = `/v0/labs/sample/${id}`;
    await writeFile(join(cwd, "bud.png"), png());
    const edited = await api(["patch", path, "notes=a=b@c", "strain_name=@@home", "--include"]);
    expect(JSON.parse(edited.stdout).sample).toMatchObject({ notes: "a=b@c", strain_name: "@home" });

    const [, etag] = /^etag: (.*)$/m.exec(edited.stderr) ?? [];
    const submission = [
      "POST",
      `${path}/test_results`,
      "test_results=@-",
      "publish_data=true",
      "--if-match",
      etag,
    ];
    expect(await api(submission, JSON.stringify({ categories: lead(123) }))).toMatchObject({
      code: 0,
      stderr: "",
    });
    expect(await api(["POST", `${path}/image`, "file@bud.png"])).toMatchObject({ code: 0 });
    expect(await lab.read(id)).toMatchObject({ status: 1, images: [{ filename: "bud.png" }] });
    expect((await api(["GET", "/v0/labs/regulator_reports.csv"])).stdout).toContain("lead,123,123,ppb");
  });

  test("ends quietly when its reader leaves early", async () => {
    const command = [process.execPath, ...ASSAY, "api", "GET", "/openapi.json"];
    expect(await run("sh", "-c", 'exec 3>&1; "$@" 2>&3 | head -n 1', "sh", ...command)).toBe("{\n");
  });

  test("prints a refusal and fails", async () => {
    const { code, stdout, stderr } = await api(["GET", "/v0/labs/samples", "limit=many"]);
    expect(JSON.parse(stdout)).toMatchObject({ error_details: { limit: [expect.any(String)] } });
    expect({ code, stderr }).toEqual({
      code: 1,
      stderr: expect.stringMatching(/^error: HTTP 400 invalid_request.*\n$/),
    });
  });

  test.each([
    [["/v0/labs/samples", "GET"], "is no method"],
    [["POST", "/v0/signingtest", "word"], "as name=value"],
    [["POST", "/v0/signingtest", "a=@absent.json"], "Cannot read absent.json"],
  ])("explains %j", async (args, advice) => {
    expect(await api(args)).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(advice) });
  });
});
