import { expect, test } from "vitest";
import { lead } from "../support/lab.ts";
import { newPerson, newSigner, PASSWORD as password } from "../support/people.ts";
import { assay } from "../support/results.ts";
import { codeOf, join } from "../support/second-factor.ts";
import { useService } from "../support/service.ts";

const service = useService();
const [APPROVE, PUBLISH] = ["/v0/labs/samples/approve", "/v0/labs/samples/publish"];

const outcomes = ({ samples }) => samples.map(({ success, error_code }) => error_code ?? success);

async function scene(settings = {}, count = 3) {
  const lab = await service.newLab(settings);
  const order = await lab.newOrder(Array(count).fill({}), { status_id: 3 });
  const ids: string[] = order.samples.map(({ id }) => id);
  for (const id of ids) await lab.submit(id, lead(1));
  const sample_ids = ids.join();
  const look = async () => (await lab.ok.get("/v0/labs/samples/checks", { sample_ids })).samples;
  return {
    ...{ lab, ids, sample_ids, look },
    asSeen: async () => ({ "if-match": (await look()).map(({ etag }) => etag).join() }),
    versions: () => Promise.all(ids.map(async (id) => (await lab.read(id)).lab_data?.version ?? null)),
  };
}

test("the checks of several are those of each, with its ETag", async () => {
  const { lab, ids, look } = await scene({ require_approval: true }, 2);
  await lab.ok.post(`/v0/labs/sample/${ids[1]}/reject`, { reason: "Leaked" });
  const [{ id, name, etag, awaiting_review, ...outlook }, rejected] = await look();
  const read = await lab.get(`/v0/labs/sample/${ids[0]}`);
  expect([id, name, etag]).toEqual([ids[0], read.body.sample.name, read.headers.get("etag")]);
  expect({ success: true, ...outlook }).toEqual(await lab.ok.get(`/v0/labs/sample/${id}/checks`));
  expect([awaiting_review, outlook.draft_categories]).toEqual([true, ["metals"]]);
  expect(rejected).toMatchObject({ awaiting_review: false, draft_categories: [] });
});

test("a draft that changed after it was seen is neither approved nor published, and the others are", async () => {
  const { lab, ids, sample_ids, asSeen, versions } = await scene();
  const signer = await newSigner(service, lab);
  const headers = await asSeen();
  await lab.submit(ids[1], lead(2));
  const approved = await signer.ok.post(APPROVE, { sample_ids, password }, { headers });
  expect(outcomes(approved)).toEqual([true, "precondition_failed", true]);
  expect((await lab.read(ids[1])).approvals).toEqual([]);
  expect((await lab.read(ids[2])).approvals).toMatchObject([{ category: "metals", person_id: signer.id }]);

  // A sample whose ETag is not listed counts as changed.
  const next = { "if-match": approved.samples.flatMap(({ etag }) => etag ?? []).join() };
  const published = await lab.ok.post(PUBLISH, { sample_ids }, { headers: next });
  expect(outcomes(published)).toEqual([true, "precondition_failed", true]);
  expect(published.samples[0]).toMatchObject({ sample_id: ids[0], version: 1, status: 1 });
  expect(await versions()).toEqual([1, null, 1]);
});

test("each sample meets the rules of the single routes", async () => {
  const { lab, ids, sample_ids, versions } = await scene({ require_review: true, require_approval: true });
  const signer = await newSigner(service, lab);
  await signer.ok.post(`/v0/labs/sample/${ids[0]}/test_results`, { test_results: { categories: lead(3) } });
  const foreign = await (await service.newLab()).newSample();
  const approved = await signer.ok.post(APPROVE, { sample_ids: [ids[0], foreign, ids[2]].join(), password });
  expect(outcomes(approved)).toEqual(["review_required", "not_found", true]);

  const published = await signer.ok.post(PUBLISH, { sample_ids, override_reason: "In a hurry" });
  expect(outcomes(published)).toEqual(["review_required", "publication_held", true]);
  expect(published.samples[1].checks).toMatchObject([{ code: "not_approved" }]);
  expect(await versions()).toEqual([null, null, 1]);
});

test("a fault of the whole request does nothing to any sample", async () => {
  const { lab, ids, sample_ids, versions } = await scene({}, 1);
  const signer = await newSigner(service, lab);
  const analyst = await newPerson(service, lab, "analyst");
  const tooMany = [...ids, ...Array.from({ length: 100 }, (_, n) => n)].join();
  const replies = [
    await signer.post(APPROVE, { sample_ids, password: "not the password" }),
    await lab.post(APPROVE, { sample_ids, password }),
    await analyst.post(APPROVE, { sample_ids, password }),
    await analyst.post(PUBLISH, { sample_ids }),
    await lab.post(PUBLISH, { sample_ids, date_published: "soon" }),
    await lab.post(PUBLISH, { sample_ids: tooMany }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([400, 401, 403, 403, 400, 400]);
  expect([(await lab.read(ids[0])).approvals, await versions()]).toEqual([[], [null]]);
});

test("someone with a second factor signs for all with one code, and for none without", async () => {
  const { lab, ids, sample_ids } = await scene({}, 2);
  const rae = await join(service, await newPerson(service, lab, "admin"));
  const code = codeOf((await rae.enrol()).secret, 1);
  expect((await rae.post(APPROVE, { sample_ids, password })).body.error_details).toHaveProperty("code");
  expect((await lab.read(ids[0])).approvals).toEqual([]);
  expect(outcomes(await rae.ok.post(APPROVE, { sample_ids, password, code }))).toEqual([true, true]);
});

test("a damaged record stops no other sample", async () => {
  const { lab, ids, sample_ids } = await scene();
  await service.services.database.transaction((db: any) =>
    db.updateTable("samples").set({ progress: "{" }).where("id", "=", ids[1]).execute(),
  );
  expect(outcomes(await lab.ok.post(PUBLISH, { sample_ids }))).toEqual([true, "internal_error", true]);
});

test("a sample that would set off an event which was ruled out is left as it was", async () => {
  const { lab, sample_ids, versions } = await scene({}, 1);
  const headers = { "x-service-unless": "sample.published" };
  expect(outcomes(await lab.ok.post(PUBLISH, { sample_ids }, { headers }))).toEqual(["event_refused"]);
  expect(await versions()).toEqual([null]);
});

test("a retry reports what was done as done, and tries the refused again", async () => {
  const { lab, ids, sample_ids, asSeen, versions } = await scene({ hold_on_checks: true });
  await lab.submit(ids[1], { metals: assay("ppb", { lead: "5" }) });
  const headers = { ...(await asSeen()), "idempotency-key": "one press" };
  const send = () => lab.post(PUBLISH, { sample_ids }, { headers });
  for (const { body } of await Promise.all([send(), send()]))
    expect(outcomes(body)).toEqual([true, "publication_held", true]);

  await lab.ok.patch("/v0/labs/lab", { hold_on_checks: false });
  expect(outcomes((await send()).body)).toEqual([true, true, true]);
  expect((await send()).headers.get("idempotent-replayed")).toBe("true");
  expect(await versions()).toEqual([1, 1, 1]);
});

test("they are taken in order, and another write of the lab waits for ten at most", async () => {
  const { lab, ids } = await scene({}, 12);
  const { writer } = service.services;
  const { write } = writer;
  let between: Promise<{ sample_id: string }[]> | undefined;
  // Queues a write once the request's first has the lock, to see what is published when that gets its turn.
  writer.write = (caller, work) =>
    write(caller, (change) => {
      between ??= write(caller, ({ db }: any) =>
        db
          .selectFrom("publications")
          .select("sample_id")
          .where("lab_id", "=", lab.id)
          .orderBy("sample_id")
          .execute(),
      );
      return work(change);
    });
  const headers = { "idempotency-key": "one press" };
  const sent = lab.post(PUBLISH, { sample_ids: ids.toReversed().join() }, { headers });
  const { body } = await sent.finally(() => Object.assign(writer, { write }));
  expect(body.samples.map(({ sample_id }) => sample_id)).toEqual(ids.toReversed());
  expect((await between)?.map(({ sample_id }) => sample_id)).toEqual(ids.slice(2));
});
