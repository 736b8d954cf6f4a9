import { createHash } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { fullPanel } from "../../src/demo/full-panel.ts";
import { verifyTrails } from "../../src/lab/audit/verify.ts";
import { lead } from "../support/lab.ts";
import { useService } from "../support/service.ts";
import { download, png, sending } from "../support/uploads.ts";

const service = useService();

/** Eleven entries: a failing revision 1 published and withdrawn, then revision 2 published as version 2. */
async function history() {
  const lab = await service.newLab();
  const id = await lab.newSample();
  const path = `/v0/labs/sample/${id}`;
  const publish = (ppb: number) =>
    lab.ok.post(`${path}/test_results`, {
      test_results: { categories: lead(ppb), skip_coa: true },
      publish_data: true,
    });
  await publish(900);
  await lab.ok.post(`${path}/withdraw`, { reason: "Retested" });
  await publish(12);

  const verify = async (head?) => (await verifyTrails(service.services, { lab: lab.id, head }))[0];
  return {
    lab,
    id,
    path,
    verify,
    problems: async (head?) => (await verify(head)).problems.map((problem) => problem.replaceAll(id, "S")),
    /** Changes the store behind Assay's back. `$lab` stands for the lab's id. */
    tamper: (...statements: string[]) =>
      service.services.database.transaction(async (db) => {
        for (const statement of statements)
          await sql.raw(statement.replaceAll("$lab", String(lab.id))).execute(db);
      }),
  };
}

const entry = (seq: number) => `where lab_id = $lab and seq = ${seq}`;
const storedAt = (sha256: string) => join(service.options.data, "files", sha256.slice(0, 2), sha256);

test("long results are stored compressed, verify, and cannot be swapped or mangled unnoticed", async () => {
  const { lab, path, tamper, problems } = await history();
  for (const batch of [1, 2]) {
    const test_results = { ...fullPanel(batch), skip_coa: true };
    await lab.ok.post(`${path}/test_results`, { test_results, publish_data: true });
  }
  const { rows } = await sql<any>`
    select length(submitted) + length(results) + length(client_data) as stored
    from revisions join publications using (lab_id, sample_id, revision) where lab_id = ${lab.id} and revision = 4
  `.execute(service.services.database.read);
  expect(rows[0].stored).toBeLessThan(1.5 * JSON.stringify(fullPanel(2)).length);
  expect(await problems()).toEqual([]);

  await tamper(
    "update revisions set results = (select results from revisions where lab_id = $lab and revision = 3) where lab_id = $lab and revision = 4",
    "update publications set client_data = substr(client_data, 1, 900) where lab_id = $lab and version = 4",
  );
  expect(await problems()).toEqual([
    "Revision 4 of sample S was altered.",
    "The snapshot of version 4 of sample S was altered.",
  ]);
});

test("an untouched store verifies, also while it is being written to", async () => {
  const { lab, id, verify } = await history();
  expect(await verify()).toMatchObject({
    entries: 11,
    problems: [],
    head: (await lab.ok.get("/v0/labs/audit")).head,
  });
  const writes = Promise.all([1, 2, 3, 4, 5, 6].map((n) => lab.submit(id, lead(n), { publish_data: n % 2 })));
  for (let round = 0; round < 6; round++) expect((await verify()).problems).toEqual([]);
  await writes;
  await lab.newOrder(Array.from({ length: 500 }, () => ({})));
  expect((await verify()).problems).toEqual([]);
});

describe("verifying names", () => {
  test.each([
    "at",
    "actor_type",
    "actor_id",
    "actor_name",
    "action",
    "subject_type",
    "subject_id",
    "subject",
    "reason",
    "changes",
    "details",
    "hash",
  ])("an entry whose %s was altered, and no other", async (column) => {
    const { tamper, problems } = await history();
    await tamper(`update audit_entries set ${column} = 'x' ${entry(3)}`);
    expect(await problems()).toEqual([expect.stringMatching(/^Entry 3 \(.*\) was altered\.$/)]);
  });

  test.each([
    ["Entry 3 was removed, so entry 4 cannot be checked.", `delete from audit_entries ${entry(3)}`],
    [
      "Entries 1 to 2 were removed, so entry 3 cannot be checked.",
      "delete from audit_entries where lab_id = $lab and seq < 3",
    ],
    [
      "Revision 1 of sample S was altered.",
      "update revisions set results = replace(results, '900', '400') where lab_id = $lab",
    ],
    [
      "Revision 1 of sample S was altered.",
      "update revisions set submitted = replace(submitted, '900', '400') where lab_id = $lab",
    ],
    ["Revision 1 of sample S was altered.", "update revisions set status = 1 where lab_id = $lab"],
    [
      "Revision 2 of sample S was altered.",
      "update revisions set actor_name = 'Else' where lab_id = $lab and revision = 2",
    ],
    ["Revision 1 of sample S was removed.", "delete from revisions where lab_id = $lab and revision = 1"],
    [
      "Published version 1 of sample S was removed.",
      "delete from publications where lab_id = $lab and version = 1",
    ],
    [
      "The snapshot of version 2 of sample S was altered.",
      "update publications set snapshot = replace(snapshot, 'Flower', 'Trim') where lab_id = $lab and version = 2",
    ],
    [
      "The snapshot of version 1 of sample S was altered.",
      "update publications set client_data = replace(client_data, '900', '400') where lab_id = $lab",
    ],
    [
      "The record of whether version 1 of sample S was withdrawn was altered.",
      "update publications set withdrawn_at = null where lab_id = $lab",
    ],
    [
      "Sample S was altered: its published_version is 1, where the trail says 2.",
      "update samples set published_version = 1 where lab_id = $lab",
    ],
    [
      "Sample S was altered: its published_status is 2, where the trail says 1.",
      "update samples set published_status = 2 where lab_id = $lab",
    ],
    [
      "Sample S lists a file that was not uploaded to it.",
      `update samples set files = '[{"id":"1","sha256":"2"}]' where lab_id = $lab`,
    ],
  ])("%s", async (problem, statement) => {
    const { tamper, problems } = await history();
    await tamper(statement);
    expect(await problems()).toEqual([problem]);
  });

  test("a sample that was removed with all its records", async () => {
    const { tamper, problems } = await history();
    await tamper(
      ...["custody_entries", "publications", "revisions", "samples"].map(
        (table) => `delete from ${table} where lab_id = $lab`,
      ),
    );
    expect(await problems()).toEqual(
      expect.arrayContaining(["Sample S was removed.", "Revision 2 of sample S was removed."]),
    );
  });

  test("entries removed from the end, and the records that they vouched for", async () => {
    const { tamper, problems } = await history();
    await tamper("delete from audit_entries where lab_id = $lab and seq > 5");
    expect(await problems()).toEqual(
      expect.arrayContaining([
        "Entries 6 to 11 were removed from the end of the trail.",
        "Sample S is not in the trail.",
        "Revision 2 of sample S is not in the trail.",
        "Published version 2 of sample S is not in the trail.",
      ]),
    );
  });

  test.each([
    [11, "The end of the trail was tampered with before entry 12"],
    [0, "The trail does not begin with the lab's creation"],
  ])(
    "a trail cut back to %i entries with its count put right, also after the next write",
    async (count, later) => {
      const { lab, tamper, problems } = await history();
      await lab.ok.patch("/v0/labs/lab", { name: "A change to hide" });
      await tamper(
        `delete from audit_entries where lab_id = $lab and seq > ${count}`,
        `update labs set audit_count = ${count}, audit_head = coalesce((select hash from audit_entries ${entry(count)}), '') where id = $lab`,
      );
      expect((await problems())[0]).toContain("The seal on the end of the trail is broken");
      await lab.ok.patch("/v0/labs/lab", { name: "An honest change" });
      expect((await problems())[0]).toContain(later);
    },
  );

  test("a roll-back to an older copy, but only given a head that was kept elsewhere", async () => {
    const { lab, tamper, problems } = await history();
    const old = await service.services.database.read
      .selectFrom("labs")
      .selectAll()
      .where("id", "=", lab.id)
      .executeTakeFirstOrThrow();
    await lab.ok.patch("/v0/labs/lab", { name: "A change to hide" });
    const [kept] = (await lab.ok.get("/v0/labs/audit")).entries;
    expect(await problems(kept)).toEqual([]);

    await tamper(
      `delete from audit_entries ${entry(12)}`,
      `update labs set audit_count = 11, audit_head = '${old.audit_head}', audit_seal = '${old.audit_seal}' where id = $lab`,
    );
    expect(await problems()).toEqual([]);
    expect(await problems(kept)).toEqual([expect.stringContaining("Entry 12 of the given head is missing")]);
    await lab.ok.patch("/v0/labs/lab", { name: "An honest change" });
    expect(await problems(kept)).toEqual([expect.stringContaining("Entry 12 has another hash")]);
  });

  test("a certificate or an upload that was altered, removed or swapped", async () => {
    const { lab, id, path, tamper, problems } = await history();
    const { file } = await lab.ok.post(`${path}/image`, {}, sending(png(), "bud.png"));
    await lab.submit(id, lead(13), { publish_data: true });
    const { bytes } = await download((await lab.read(id)).coa.url);
    const certificate = storedAt(createHash("sha256").update(bytes).digest("hex"));
    expect(await problems()).toEqual([]);

    writeFileSync(certificate, "Another certificate");
    expect(await problems()).toEqual([
      "The certificate of version 3 of sample S was altered in the file store.",
    ]);
    for (const stored of [certificate, storedAt(file.sha256)]) rmSync(stored);
    expect(await problems()).toEqual([
      "The certificate of version 3 of sample S was removed from the file store.",
      'The upload "bud.png" of sample S was removed from the file store.',
    ]);
    await tamper(`update publications set coa_sha256 = '${file.sha256}' where lab_id = $lab and version = 3`);
    expect(await problems()).toContain("The certificate of version 3 of sample S was swapped for another.");
  });
});
