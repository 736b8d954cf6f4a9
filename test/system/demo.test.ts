import { execSync, spawnSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { assay, serve } from "../support/program.ts";

const hasCurl = spawnSync("curl", ["--version"]).status === 0;

let data: string;
beforeEach(async () => {
  data = await mkdtemp(join(tmpdir(), "assay-demo-"));
});
afterEach(() => rm(data, { recursive: true, force: true }));

it.skipIf(!hasCurl)(
  "prints a curl command that works when pasted, on a first start and a second",
  async () => {
    const answers = [];
    for (const _ of ["first", "second"]) {
      const server = await serve(["--demo", "--data", data]);
      onTestFinished(() => void server.child.kill());
      const command = await vi.waitUntil(() => /curl .*\n/.exec(server.output.stdout)?.[0]);
      const { samples } = JSON.parse(execSync(command, { encoding: "utf8", stdio: "pipe" }));
      answers.push(samples.map((sample: any) => sample.id));
      expect(await server.stop()).toBe(0);
      expect(server.output.stderr).not.toContain('"level":"error"');
    }
    expect(answers[0]).toHaveLength(2);
    expect(answers[1]).toEqual(answers[0]);
  },
);

it("stops, and says why, where the store holds a real lab", async () => {
  await assay(["lab", "create", "--data", data, "--name", "Real Lab", "--code", "DEMO"]);
  const refused = await assay(["serve", "--demo", "--port", "0", "--data", data]);
  expect(refused).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^error: .*already holds a lab.*\n$/m),
  });
});
