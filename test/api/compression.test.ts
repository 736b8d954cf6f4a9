import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { gzipAroundAddresses } from "../../src/platform/http/compress.ts";
import { lead } from "../support/lab.ts";
import { newPerson } from "../support/people.ts";
import { useService } from "../support/service.ts";

const service = useService();

test("a person's reads come in gzip, with an ETag that If-Match takes, but not an edit or a key's read", async () => {
  const lab = await service.newLab();
  const person = await newPerson(service, lab, "admin");
  const id = await lab.newSample({ name: "Δ9 http://example.com/é" });
  await lab.submit(id, lead(1));
  const path = `/v0/labs/sample/${id}`;

  const read = await person.get(path);
  expect(read.headers.get("content-encoding")).toBe("gzip");
  expect(read.headers.get("vary")).toBe("accept-encoding");
  expect(read.body.sample.name).toBe("Δ9 http://example.com/é");

  const headers = { "if-match": read.headers.get("etag") ?? "" };
  const edited = await person.patch(path, { notes: "x" }, { headers });
  expect(edited.status).toBe(200);
  expect((await person.patch(path, { notes: "y" }, { headers })).status).toBe(412);

  const refusing = await person.get(path, {}, { headers: { "accept-encoding": "gzip;q=0" } });
  for (const plain of [edited, refusing, await lab.get(path)])
    expect([plain.status, plain.headers.get("content-encoding")]).toEqual([200, null]);
});

test("so does the preview of a file", async () => {
  const lab = await service.newLab();
  const person = await newPerson(service, lab, "analyst");
  const { samples } = await lab.newOrder(Array(10).fill({}));
  const csv = ["Sample,Lead (ppm)", ...samples.map(({ id }) => `${id},0.1`)].join("\n");
  const files = { file: { filename: "run.csv", bytes: csv } };
  const preview = await person.post("/v0/labs/results/import", {}, { files });
  expect([preview.status, preview.headers.get("content-encoding")]).toEqual([200, "gzip"]);
});

test("an answer's size does not tell whether its text has guessed the token of a link", () => {
  const token = "q7Zk2mX9pLw4Rt8vB3nC6yHd";
  const answer = (name: string, secret: string) =>
    Buffer.from(JSON.stringify([name, `https://lims.example/c/${secret}`, name, "é".repeat(500)]));
  const [right, wrong] = [token, [...token].reverse().join("")].map((secret) => {
    const packed = gzipAroundAddresses(answer(`/c/${token}`, secret)) as Buffer;
    expect(gunzipSync(packed)).toEqual(answer(`/c/${token}`, secret));
    return packed.length;
  });
  expect(right).toBe(wrong);
  expect(right).toBeLessThan(250);
  expect(gzipAroundAddresses(Buffer.from('"http://a",'.repeat(501)))).toBeNull();
});
