// Writes test/fixtures/releases/VERSION, which test/system/releases.test.ts then holds every later release to.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createApi } from "./api.ts";
import { apiShape } from "./api-shape.ts";
import { FROM_CONSOLE } from "./people.ts";
import { createStage } from "./stage.ts";
import { addUnusual, fill, readEverything } from "./whole-lab.ts";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const folder = join("test/fixtures/releases", version);
mkdirSync("test/fixtures/releases", { recursive: true });
// Fails if the release is there already: a kept release is never written again.
mkdirSync(folder);

const stage = await createStage();
await stage.start();
const lab = await stage.newLab();
const ids = await fill(lab);
const everyId = [...ids, ...(await addUnusual(lab))];

const person = { email: "director@example.com", password: "a made-up password for a fixture" };
const invited = await stage.run(
  "user",
  "create",
  "--lab",
  "1",
  "--role",
  "admin",
  "--name",
  "Lab Director",
  "--email",
  person.email,
  "--json",
);
const token = JSON.parse(invited.stdout).url.split("#")[1];
await createApi(() => stage.urlOf(0), null, FROM_CONSOLE).ok.post("/v0/session/link/password", {
  token,
  password: person.password,
});

// The first reading draws the certificates, which changes the answers that name them.
await readEverything(stage, lab, everyId);
// Reference lists, previews and the server's state are no stored data. Figures for a period change with the day, and
// a zip holds only what links give.
const UNKEPT = /limitsets\/example|limitpacks|rule_sets|preview|service|dashboard|billing|filings\.csv|\.zip/;
const answers = (await readEverything(stage, lab, everyId)).filter(
  ({ path }) => /^\/v0\/(labs|clients)\//.test(path) && !UNKEPT.test(path),
);
await stage.servers[0].stop();

assert.equal((await stage.run("backup", join(folder, "backup.tar"))).code, 0);
for (const name of ["assay.sqlite", "files"])
  cpSync(join(stage.data, name), join(folder, "data", name), { recursive: true });
writeFileSync(
  join(folder, "expected.json.gz"),
  gzipSync(JSON.stringify({ ids, person, answers, api: apiShape() })),
);
await stage.remove();
