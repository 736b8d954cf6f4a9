import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { openBucket } from "../../src/platform/files/bucket.ts";
import { contentOf } from "../../src/platform/files/objects.ts";
import { parseS3Location } from "../../src/platform/files/s3-location.ts";
import { type Api, createApi } from "../support/api.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { createDatabase } from "../support/postgres.ts";
import { assay, serve } from "../support/program.ts";
import { hasSeaweed, startS3 } from "../support/s3.ts";
import { useService } from "../support/service.ts";
import { download, pdfSaying, sending } from "../support/uploads.ts";

const service = useService({ databaseUrl: undefined });
const scratch = mkdtempSync(join(tmpdir(), "assay-move-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const backup = join(scratch, "assay.tar");
let lab: TestLab;
let id: string;
let original: object;

/** What the API says of the sample and its history, with the bytes behind each link in place of the link. */
async function answersOf(api: Api) {
  const { sample } = await api.ok.get(`/v0/labs/sample/${id}`);
  const files = await Promise.all(
    [sample.coa, ...sample.coa_additions].map(async ({ url }) => (await download(url)).bytes),
  );
  const answers = [];
  for (const path of [`sample/${id}`, `sample/${id}/revisions`, "orders", "audit"]) {
    answers.push((await api.get(`/v0/labs/${path}`)).text.replace(/http:\/\/[^/]+(\/files\/[^/]+)?/g, ""));
  }
  expect(files.map((bytes) => bytes.toString("latin1", 0, 5))).toEqual(["%PDF-", "%PDF-"]);
  return { files: files.map((bytes) => bytes.toString("base64")), answers };
}

async function succeed(args: string[], env?: Record<string, string>) {
  const { code, stdout, stderr } = await assay(args, { env });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return stdout;
}

async function expectTheSameFrom(store: string[], env?: Record<string, string>) {
  const server = await serve(store, { env });
  onTestFinished(async () => void (await server.stop()));
  const api = createApi(() => server.url, lab.key);
  expect(await answersOf(api)).toEqual(original);
  return api;
}

beforeAll(async () => {
  lab = await service.newLab();
  id = await lab.newSample();
  await lab.ok.post(
    `/v0/labs/sample/${id}/coa_addition`,
    {},
    sending(await pdfSaying("An addition"), "a.pdf"),
  );
  await lab.submit(id, lead(12), { publish_data: true });
  original = await answersOf(lab);
  expect(await succeed(["backup", backup, "--data", service.options.data])).toContain("and 2 files");
});

test("a backup taken while serving restores beside a copy of the key, and answers the same", async () => {
  const data = join(scratch, "copy");
  mkdirSync(data);
  copyFileSync(join(service.options.data, "master.key"), join(data, "master.key"));
  await succeed(["restore", "--nothing-lost", backup, "--data", data]);
  await expectTheSameFrom(["--data", data]);
});

test("a lost file makes both commands say so and fail", async () => {
  const store = ["--data", service.options.data, "--files", join(scratch, "no-files")];
  expect(await assay(["audit", "verify", ...store])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`The certificate of version 1 of sample ${id} was removed`),
  });
  expect(await assay(["backup", join(scratch, "short.tar"), ...store])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Left out, missing in the file store"),
  });
});

test("verifying takes an export's head, and does not pass an empty store", async () => {
  const { head } = await lab.ok.get("/v0/labs/audit");
  const verify = ["audit", "verify", "--data", service.options.data, "--lab", String(lab.id), "--json"];
  expect(JSON.parse(await succeed([...verify, "--head", head]))).toMatchObject({
    ok: true,
    labs: [{ head }],
  });
  expect((await assay([...verify, "--head", `9${head}`])).code).toBe(1);
  expect((await assay(["audit", "verify", "--data", join(scratch, "mistyped")])).stderr).toContain("no lab");
});

test.skipIf(!hasSeaweed)(
  "a bucket keeps encrypted backups, prunes them, and alone brings the lab back",
  async () => {
    const s3 = await startS3();
    onTestFinished(() => s3.stop());
    const env = { ...s3.env, ASSAY_BACKUP_PASSPHRASE: "four made-up words here" };
    const bucket = await openBucket(parseS3Location(s3.location, s3.env));
    const backUp = ["backup", "--data", service.options.data, "--backup-to", s3.location, "--json"];
    const first = basename(JSON.parse(await succeed(backUp, env)).path);
    const earlier = [1, 2, 3, 4, 5, 6, 7].map((day) => first.replace(/\d{4}-\d\d-\d\d/, `2020-01-0${day}`));
    for (const name of earlier) await bucket.write(name, contentOf(Buffer.from("old")));
    expect(JSON.parse(await succeed(backUp, env)).files).toBe(0);
    expect((await bucket.list("")).filter((name) => earlier.includes(name))).toEqual(earlier.slice(1));

    const data = ["--data", join(scratch, "from-bucket")];
    expect(await succeed(["restore", s3.location, ...data], env)).toMatch(
      /and 2 files.*confirm-restore.*Void in lab/s,
    );
    await succeed(["lab", "confirm-restore", String(lab.id), ...data]);
    expect(await succeed(["audit", "verify", ...data])).toContain(": intact");
  },
);

test.skipIf(!hasSeaweed || !inject("postgresUrl"))(
  "a lab moves from SQLite and a folder to PostgreSQL and S3, and back",
  async () => {
    const s3 = await startS3();
    onTestFinished(() => s3.stop());
    const env = {
      ...s3.env,
      ASSAY_MASTER_KEY: readFileSync(join(service.options.data, "master.key"), "utf8"),
    };
    const database = await createDatabase(inject("postgresUrl") as string);
    const shared = ["--data", join(scratch, "unused"), "--database-url", database, "--files", s3.location];
    await succeed(["restore", "--nothing-lost", backup, ...shared], env);
    const api = await expectTheSameFrom(shared, env);

    const [second, home] = [join(scratch, "second.tar"), ["--data", join(scratch, "home")]];
    await succeed(["backup", second, ...shared], env);
    await succeed(["restore", "--nothing-lost", second, ...home], env);
    await expectTheSameFrom(home, env);

    expect((await api.ok.post("/v0/labs/clients", { name: "Next Farm" })).client.id).toBe(lab.client.id + 1);
    const { file } = await api.ok.post(
      `/v0/labs/order/${id.split(".")[0]}/document`,
      {},
      sending(Buffer.from("On S3"), "a.txt"),
    );
    expect(String((await download(file.url)).bytes)).toBe("On S3");
    expect(await succeed(["audit", "verify", ...shared], env)).toContain(": intact");
  },
  300_000,
);
