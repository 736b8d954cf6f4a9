import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { filingLab, flowerResults, LEAD, SALMONELLA, THC } from "../support/filing.ts";
import { useService } from "../support/service.ts";
import { signedHeaders } from "../support/sign.ts";
import { LOOPBACK } from "../support/webhooks.ts";

const service = useService({ outboundAllow: LOOPBACK });
const saying = (text: string) => expect.stringContaining(text);

test("a download by someone who may not file changes nothing", async () => {
  const { lab, published } = await filingLab(service);
  const sample = await published();
  const reader = await lab.newKey({ read_only: true });
  const before = await sample.filing();
  for (const path of [`${sample.path}.csv`, "/v0/labs/filings.csv"])
    expect((await reader.get(path)).text).toContain(sample.tag);
  expect((await reader.get("/v0/labs/filings.zip")).text).toContain("-1-of-1.csv");
  expect(await sample.filing()).toEqual(before);
});

test("a day of more than 500 rows comes as several files, with no sample in two", async () => {
  const { lab, packageId, published } = await filingLab(service, {}, null);
  const tests = Array.from({ length: 250 }, (_, n) => ({
    name: `Lead (ppm) ${n}`,
    compound: "lead",
    units: "ppm",
  }));
  await lab.ok.post("/v0/labs/metrc/mappings", { test_package_id: packageId, tests });
  const samples = [await published(), await published()];
  expect((await lab.ok.get("/v0/labs/filings.csv")).match(/\r\n/g)).toHaveLength(500);

  const last = await published();
  expect((await lab.get("/v0/labs/filings.csv")).body.error_code).toBe("too_many_rows");
  expect((await last.filing()).csv_downloaded).toBe(false);
  const path = "/v0/labs/filings.zip";
  const zip = await fetch(`${service.url}${path}`, { headers: signedHeaders(lab.key, "GET", path, []) });
  const files = Object.values(unzipSync(await zip.bytes()));
  const tagsOf = (...samples: { tag: string }[]) => samples.flatMap(({ tag }) => Array(250).fill(tag));
  expect(files.map((file) => strFromU8(file).match(/1A4\w+/g))).toEqual([tagsOf(...samples), tagsOf(last)]);
  expect((await last.filing()).csv_downloaded).toBe(true);
});

test("the CSV needs no connection, and the day's leaves out what is filed or blocked", async () => {
  const { lab, published } = await filingLab(service, {}, null);
  await lab.ok.patch("/v0/labs/metrc", {
    nd_note: "None, in 1 g",
    deadline_hours: 48,
    deadline_from: "tested",
  });
  const [open, marked] = [await published(), await published()];
  await published({ results: { metals: flowerResults().metals } });
  await lab.ok.post(`${marked.path}/mark`, { note: "Typed in by hand" });

  const lines = [`${THC},19.2296,True,`, `${LEAD},0.0413,True,`, `${SALMONELLA},0,True,"None, in 1 g"`];
  const csv = lines.map((line) => `2026-03-18,${open.tag},${line}\r\n`).join("");
  expect(await lab.ok.get(`${open.path}.csv`)).toBe(csv);
  expect(await lab.ok.get("/v0/labs/filings.csv")).toBe(csv);
  expect(await open.filing()).toMatchObject({ csv_downloaded: true, date_due: "2026-03-21T00:00:00.000Z" });
  expect((await lab.post(open.path)).body.error_message).toContain("not connected");

  const first = await lab.ok.get("/v0/labs/filings", { limit: 1 });
  const next = await lab.ok.get("/v0/labs/filings", { cursor: first.next_cursor });
  expect([first, next].map(({ filings }) => filings.map(({ blockers }) => blockers.length))).toEqual([
    [0],
    [2],
  ]);
  await open.publish(flowerResults("42"));
  expect(await lab.ok.get("/v0/labs/filings.csv")).toBe("");
  await lab.ok.post(`${open.root}/withdraw`, { reason: "Wrong jar" });
  expect(await open.filing()).toMatchObject({ state: "needs_person", message: saying("If it was uploaded") });
});
