import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "../support/machine.ts";
import { assay, serve } from "../support/program.ts";

const PAGES = [
  "README.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const read = (page: string) => readFileSync(page, "utf8");

test.skipIf(!findProgram("curl"))(
  "the README's first screen takes a sample from order to its client",
  async () => {
    const cwd = mkdtempSync(join(tmpdir(), "assay-readme-"));
    const server = await serve(["--demo"], { cwd });
    onTestFinished(() => server.stop().then(() => rmSync(cwd, { recursive: true })));

    const [LAB_KEY, CLIENT_KEY] = new Set(server.output.stdout.match(/\bak_\w+/g));
    const script = [...read("README.md").matchAll(/```sh\n(.*?)```/gs)][1][1].replace(
      "http://127.0.0.1:8080",
      server.url,
    );
    const { stdout } = await promisify(execFile)("sh", ["-ec", script], {
      env: { ...process.env, LAB_KEY, CLIENT_KEY },
    });

    const { sample } = JSON.parse(stdout.slice(stdout.lastIndexOf('{"success"')));
    expect(sample.lab_data.categories.cannabinoids.totals[0]).toMatchObject({
      name: "total_thc",
      report: { text: "19.40" },
    });
    expect((await fetch(sample.coa.url)).headers.get("content-type")).toBe("application/pdf");
  },
);

test("every link in the manual leads somewhere, and the README leads to every page", () => {
  const linksOf = (page: string) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => join(dirname(page), target));
  expect(PAGES.flatMap(linksOf).filter((target) => !existsSync(target))).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !linksOf("README.md").includes(page))).toEqual([]);
});

test("the configuration page names every option of `assay serve`", async () => {
  const options = (await assay(["serve", "--help"])).stdout.match(/(?<=^ {2})--[a-z-]+/gm) ?? [];
  expect(options).toContain("--port");
  expect(options.filter((option) => !read("docs/configuration.md").includes(`\`${option}`))).toEqual([]);
});
