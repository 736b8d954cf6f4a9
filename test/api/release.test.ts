import { hash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { filingLab, flowerResults } from "../support/filing.ts";
import { edibles, gummy } from "../support/gummy.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { useMailServer } from "../support/mail.ts";
import { download } from "../support/pdf.ts";
import { newEmail } from "../support/people.ts";
import { metals, newBatch, newMethod } from "../support/quality.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { withoutTokens } from "../support/tokens.ts";
import { pdfSaying, sending } from "../support/uploads.ts";
import { eventually, LOOPBACK, subscribe } from "../support/webhooks.ts";

const smtp = useMailServer();
const service = useService(Object.assign(smtp.options, { outboundAllow: LOOPBACK }));

const POTENCY = { cannabinoids: assay("%", { thca: "21.3" }) };
const NOTHING = {
  status: null,
  lab_data: null,
  coa: null,
  coa_additions: [],
  public_url: null,
  date_published: null,
};

function about(lab: TestLab, id: string) {
  const [path, order] = [`/v0/labs/sample/${id}`, `/v0/labs/order/${id.split(".")[0]}`];
  return {
    ...{ lab, id, path, order },
    publish: (categories: object) => lab.submit(id, categories, { publish_data: true }),
    hold: () => lab.ok.post(`${order}/hold`, { reason: "A secret dispute", message: "Please call us." }),
    release: (form = {}) => lab.ok.post(`${order}/release`, form),
    holds: async () => (await lab.read(id)).release.reasons.map(({ code }) => code),
    seen: async () => (await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample,
  };
}

async function scene(settings = {}, sample: (lab: TestLab) => Promise<object> | object = () => ({})) {
  const lab = await service.newLab(settings);
  const id = await lab.newSample(await sample(lab));
  const events = "sample.published,sample.withdrawn";
  const hooks = { lab: await subscribe(lab, events), client: await subscribe(lab.client, events) };
  const heard = async (who: keyof typeof hooks) =>
    (await hooks[who].settled())
      .sort((a, b) => a.timestamp.localeCompare(b.timestamp))
      .map(({ type, data }) => `${type.slice(7)} ${data.version}`);
  return { ...about(lab, id), heard };
}

describe("a person's hold", () => {
  test("is neither ended nor replaced under If-Match once the order has changed", async () => {
    const { lab, order, publish, hold, seen } = await scene();
    const asSeen = async () => ({ headers: { "if-match": (await lab.get(order)).headers.get("etag") } });
    const unheld = await asSeen();
    await hold();
    await publish(lead(1));
    const first = await asSeen();
    await publish(lead(2));
    expect((await lab.post(`${order}/release`, {}, first)).status).toBe(412);
    expect((await lab.post(`${order}/hold`, { reason: "Another" }, unheld)).status).toBe(412);
    expect(await seen()).toMatchObject(NOTHING);

    await lab.ok.post(`${order}/release`, {}, await asSeen());
    expect((await seen()).lab_data.version).toBe(2);
    await lab.ok.post(`${order}/hold`, { reason: "Another" }, await asSeen());
  });

  test("keeps every figure, verdict and file from the client, until the release", async () => {
    const { lab, id, path, publish, hold, release, seen, heard } = await scene();
    const email = newEmail();
    await lab.ok.post(`/v0/labs/client/${lab.client.id}/contacts`, {
      name: "Pat",
      email,
      events: "sample.published",
    });
    await lab.ok.post(`${path}/coa_addition`, {}, sending(await pdfSaying("More"), "more.pdf"));
    expect((await hold()).order.hold).toEqual({ reason: "A secret dispute", message: "Please call us." });
    await publish(lead(456));
    await publish(lead(457));

    const issued = await lab.read(id);
    expect(issued).toMatchObject({ status: 1, release: { state: "held", reasons: [{ code: "decision" }] } });
    expect((await lab.ok.get("/v0/labs/samples", { queue: "held" })).samples).toMatchObject([{ id }]);
    const { files } = await lab.ok.get(`${path}/files`);
    for (const { url } of [issued.coa_additions[0], files[0]]) expect((await fetch(url)).status).toBe(200);
    const verify = `${service.url}/verify/${hash("sha256", await download(issued.coa.url))}`;
    const waiting = {
      awaiting_release: true,
      hold_message: "Please call us.",
      withdrawn: false,
      suspended: false,
    };
    expect(await seen()).toMatchObject({ ...NOTHING, ...waiting });
    for (const road of [
      "samples",
      "orders",
      `order/${issued.order_id}`,
      "trends",
      "samples/export",
      "results/export",
    ]) {
      const { text } = await lab.client.get(`/v0/clients/${road}`);
      expect(withoutTokens(text), road).not.toMatch(/secret|lead|Pass|"status":1|\.pdf/);
    }
    for (const url of [issued.public_url, `${issued.public_url}/coa.pdf`, verify])
      expect((await fetch(url)).status, url).toBe(404);
    expect([await heard("lab"), await heard("client")]).toEqual([["published 1", "published 2"], []]);
    expect((await lab.ok.get("/v0/labs/emails")).emails).toEqual([]);

    await release();
    await release();
    expect((await lab.read(id)).release).toEqual({ state: "released", reasons: [] });
    expect(await seen()).toMatchObject({
      status: 1,
      awaiting_release: false,
      hold_message: null,
      coa_additions: [{}],
    });
    for (const url of [issued.public_url, verify]) expect((await fetch(url)).status).toBe(200);
    expect([await heard("lab"), await heard("client")]).toEqual([
      ["published 1", "published 2"],
      ["published 2"],
    ]);
    await eventually(() =>
      expect(smtp.to(email)).toMatchObject([{ subject: expect.stringMatching(/^Results ready/) }]),
    );
    const actions = (await lab.ok.get("/v0/labs/audit")).entries.map(({ action }) => action).reverse();
    expect(actions.filter((action) => /held|released/.test(action))).toEqual([
      ...["order.held", "sample.held", "sample.held", "order.released", "sample.released"],
    ]);
  });

  test("takes back nothing that was released", async () => {
    const { publish, hold, seen, holds } = await scene();
    await publish(lead(1));
    await hold();
    expect(await holds()).toEqual([]);
    expect(await seen()).toMatchObject({ status: 1, awaiting_release: false });
  });

  test("leaves no trace of a version that is withdrawn under it", async () => {
    const { lab, path, publish, hold, release, seen, heard } = await scene();
    await hold();
    await publish(lead(1));
    expect((await lab.ok.post(`${path}/withdraw`, { reason: "Mixed up" })).sample.release).toBeNull();
    await release();
    expect(await seen()).toMatchObject({ ...NOTHING, withdrawn: false, awaiting_release: false });
    expect(await heard("client")).toEqual([]);
  });
});

describe("a version that follows held ones", () => {
  async function printed(released: object | null, ...held: [categories: object, reason?: string][]) {
    const { lab, id, publish, hold, release, seen } = await scene();
    if (released) await publish(released);
    await hold();
    for (const [categories, reason] of held) await lab.submit(id, categories, { publish_data: true, reason });
    await release();
    return (await (await fetch((await seen()).public_url)).text()).replace(/<[^>]+>|\n/g, " ");
  }

  test("tells every change and reason since the client's own", async () => {
    expect(await printed(lead(1), [lead(900), "Misread"], [lead(901), "Typo"], [lead(902), "Again"])).toMatch(
      /Replaces certificate \S+ version 1,.*Versions 2 to 3 were never released.*Misread.*Typo.*Again.*Lead: Pass → Fail/,
    );
  });

  test.each([
    [lead(1), [[lead(900)], [lead(2)]], /Amended certificate.*version 1,.*Version 2 was never/],
    [null, [[lead(900)], [lead(2)]], /Amended certificate.*version 1,.*Version 1 was never/],
    [
      POTENCY,
      [[{ ...POTENCY, ...lead(900) }], [{ ...POTENCY, ...lead(2) }]],
      /Follows an earlier.*version 1,/,
    ],
  ] as any[])("tells no verdict of theirs, case %#", async (released, held, notice) => {
    const text = await printed(released, ...held);
    expect(text).toMatch(notice);
    expect(text).not.toContain("Fail");
  });
});

describe("bad news does not wait:", () => {
  test.each([
    ["changes a figure", lead(900)],
    [
      "adds an assay that fails a Pass",
      { ...lead(1), pesticides: assay("ppm", { myclobutanil: { value: "9", limit: "1" } }) },
    ],
  ])("the client loses a version whose held replacement %s", async (_what, replacement) => {
    const { publish, hold, release, seen, heard } = await scene();
    await publish(lead(1));
    const { coa, public_url } = await seen();
    await hold();
    await publish(replacement);
    expect(await seen()).toMatchObject({ ...NOTHING, suspended: true, awaiting_release: true });
    for (const url of [public_url, `${public_url}/coa.pdf`, coa.url])
      expect(await (await fetch(url)).text()).toMatch(/was suspended.*Do not rely on/s);
    await release();
    expect(await seen()).toMatchObject({ status: 2, suspended: false });
    expect(await heard("client")).toEqual(["published 1", "suspended 1", "published 2"]);
  });

  test("its contacts are told at once, and what is released in the end says that it amends", async () => {
    const { lab, publish, hold, release, seen } = await scene();
    await publish(lead(1));
    const email = newEmail();
    const contact = { name: "Pat", email, events: "sample.published" };
    await lab.ok.post(`/v0/labs/client/${lab.client.id}/contacts`, contact);
    await hold();
    await publish(lead(900));
    await eventually(() =>
      expect(smtp.to(email)).toMatchObject([{ subject: expect.stringMatching(/^Certificates suspended/) }]),
    );
    await publish({ ...lead(900), ...POTENCY });
    await release();
    expect(await (await fetch((await seen()).public_url)).text()).toContain("Amended certificate");
  });

  test("it keeps one that is only added to, until that is withdrawn", async () => {
    const { lab, path, publish, hold, seen, heard } = await scene();
    await publish(POTENCY);
    await hold();
    await lab.ok.post(`${path}/coa_addition`, {}, sending(await pdfSaying("Lead"), "lead.pdf"));
    for (const ppb of [900, 901]) await publish({ ...POTENCY, ...lead(ppb) });
    const kept = await seen();
    expect(kept).toMatchObject({
      status: 3,
      lab_data: { version: 1 },
      coa_additions: [],
      awaiting_release: true,
    });
    for (const url of [kept.public_url, kept.coa.url]) expect((await fetch(url)).status).toBe(200);

    await lab.ok.post(`${path}/withdraw`, { reason: "Mixed up" });
    expect(await seen()).toMatchObject({ ...NOTHING, withdrawn: true, awaiting_release: false });
    expect(await (await fetch(kept.public_url)).text()).toContain("was withdrawn");
    expect(await heard("client")).toEqual(["published 1", "withdrawn 1"]);
  });

  test("a held version whose batch is accepted meanwhile goes out only once it says so", async () => {
    const { lab, id, path, publish, hold, release, seen, holds } = await scene();
    const batch = await newBatch(lab, await newMethod(lab), [id]);
    await batch.run();
    await hold();
    await publish(metals({ lead: "0.4" }));
    await batch.control("lcs", { lead: "0.25" }, { reason: "Checked again" });
    await lab.ok.post(`${batch.path}/accept`, { reason: "None left" });
    await release();
    expect([await holds(), await seen()]).toMatchObject([["outdated"], NOTHING]);
    await lab.ok.post(`${path}/publish`);
    expect((await seen()).lab_data.categories.metals.compounds[0].qualifiers).toBe("QC accepted: None left");
  });

  test("a held version that is suspended goes out only once it stands again", async () => {
    const { lab, path, publish, hold, release, seen, holds, heard } = await scene(
      {},
      async (lab) => (await edibles(lab)).sample,
    );
    await hold();
    await publish(gummy());
    await lab.ok.patch(path, { servings_per_container: 20 });
    await release();
    expect(await holds()).toEqual(["suspended"]);
    expect(await seen()).toMatchObject({ ...NOTHING, suspended: false });
    await lab.ok.patch(path, { servings_per_container: 10 });
    expect(await heard("client")).toEqual(["published 1"]);
  });
});

describe("a retest of a held sample", () => {
  async function retested() {
    const first = await scene();
    await first.hold();
    await first.publish(lead(900));
    const retest = about(first.lab, await first.lab.newSample({ retest_of: first.id }));
    await retest.publish(lead(1));
    expect(await retest.holds()).toEqual(["first_result"]);
    expect(await retest.seen()).toMatchObject(NOTHING);
    return { first, retest, page: async () => (await fetch((await retest.seen()).public_url)).text() };
  }

  test("goes out with the first result, which it prints", async () => {
    const { first, retest, page } = await retested();
    await first.release();
    expect(await page()).toMatch(/The first result was issued [^<]*: Fail/);
    expect((await first.lab.read(retest.id)).needs_reissue).toBe(false);
  });

  test("never shows a first result that was withdrawn unseen", async () => {
    const { first, retest, page } = await retested();
    await first.lab.ok.post(`${first.path}/withdraw`, { reason: "Mixed up" });
    expect(await retest.seen()).toMatchObject(NOTHING);
    await first.lab.ok.post(`${retest.path}/publish`);
    expect(await page()).not.toContain("The first result");
  });

  test("cannot become the first result of its own first, since each would wait for the other", async () => {
    const { first, retest } = await retested();
    const third = await first.lab.newSample({ retest_of: retest.id });
    for (const retest_of of [retest.id, third]) {
      const { body } = await first.lab.patch(first.path, { retest_of });
      expect(body.error_details?.retest_of).toEqual([expect.stringContaining(retest_of)]);
    }
    await first.lab.ok.patch(`/v0/labs/sample/${third}`, { retest_of: first.id });
  });

  test("waits for it even when it may go before the state", async () => {
    const { first, retest } = await retested();
    await first.lab.ok.patch("/v0/labs/lab", { release_after_filing: true });
    const tagged = about(
      first.lab,
      await first.lab.newSample({ retest_of: first.id, regulator_sample_id: "TAG" }),
    );
    await tagged.publish(lead(1));
    await tagged.release({ reason: "The state agreed" });
    expect(await tagged.holds()).toEqual(["first_result"]);
    await first.release();
    expect([await tagged.holds(), await retest.holds()]).toEqual([[], []]);
  });
});

describe("a hold for payment", () => {
  test.each<[string, (here: ReturnType<typeof about>) => Promise<unknown>]>([
    ["the order is paid", ({ lab, order }) => lab.ok.patch(order, { paid: true })],
    ["it is released", ({ release }) => release()],
    [
      "the client need no longer pay first",
      ({ lab }) => lab.ok.patch(`/v0/labs/client/${lab.client.id}`, { hold_until_paid: false }),
    ],
  ])("ends for good when %s", async (_when, end) => {
    const here = await scene();
    const { lab, publish, holds, seen } = here;
    await lab.ok.patch(`/v0/labs/client/${lab.client.id}`, { hold_until_paid: true });
    await publish(lead(1));
    expect(await holds()).toEqual(["payment"]);
    expect(await seen()).toMatchObject({ ...NOTHING, awaiting_release: true, hold_message: null });
    await end(here);
    expect((await seen()).status).toBe(1);
    await publish(lead(900));
    expect((await seen()).status).toBe(2);
  });

  test("is not ended by what an order's former client paid", async () => {
    const { lab, id, publish, holds } = await scene();
    const [order] = id.split(".");
    const other = await lab.newClient({ name: "Other" });
    await lab.ok.patch(`/v0/labs/client/${other.id}`, { hold_until_paid: true });
    await lab.ok.post("/v0/labs/orders/paid", { order_ids: order });
    await lab.ok.post(`/v0/labs/order/${order}/correct`, { client_id: other.id, reason: "Wrong client" });
    await publish(lead(1));
    expect(await holds()).toEqual(["payment"]);
  });

  describe("beside a draft that fails", () => {
    async function withPanel(lab: TestLab) {
      const panel = { name: "Panel", test_type_ids: "1,5,7" };
      return { test_package_ids: [(await lab.ok.post("/v0/labs/testpackages", panel)).test_package.id] };
    }

    async function overtaken(first: object, sample?: typeof withPanel) {
      const here = await scene({}, sample);
      const { lab, id, publish, holds } = here;
      await lab.ok.patch(`/v0/labs/client/${lab.client.id}`, { hold_until_paid: true });
      await publish(first);
      await lab.submit(id, { ...first, ...lead(900), ...POTENCY });
      await lab.ok.post("/v0/labs/orders/paid", { order_ids: id.split(".")[0] });
      expect(await holds()).toEqual(["failing_draft"]);
      expect(await here.seen()).toMatchObject({ ...NOTHING, awaiting_release: true });
      return here;
    }

    test("gives way to one that lasts until the failure is published", async () => {
      const { lab, path, release, seen, heard } = await overtaken(lead(1));
      await release({ reason: "The client asked" });
      expect(await seen()).toMatchObject(NOTHING);
      await lab.ok.post(`${path}/publish`);
      expect((await seen()).status).toBe(2);
      expect(await heard("client")).toEqual(["published 2"]);
    });

    test.each([
      ["is corrected", lead(2), 1],
      ["is put back as it was", lead(1), 1],
      ["is dropped", POTENCY, 3],
    ])("or, if the failure %s, until that is", async (_, next, status) => {
      const { lab, id, path, seen } = await overtaken(lead(1));
      await lab.submit(id, next);
      expect(await seen()).toMatchObject(NOTHING);
      await lab.ok.post(`${path}/publish`);
      expect(await seen()).toMatchObject({ status, lab_data: { version: 2 } });
    });

    test("which can be done in part", async () => {
      const { lab, id, path, seen } = await overtaken(lead(1), withPanel);
      await lab.submit(id, { ...lead(2), ...POTENCY });
      await lab.ok.post(`${path}/publish`, { categories: "cannabinoids" });
      expect(await seen()).toMatchObject(NOTHING);
      await lab.ok.post(`${path}/publish`, { categories: "metals" });
      expect((await seen()).lab_data.version).toBe(3);
    });

    test("also of one assay, and when another is published without it", async () => {
      const { lab, path, holds, seen } = await overtaken(lead(1), withPanel);
      await lab.ok.post(`${path}/publish`, { categories: "cannabinoids" });
      expect(await holds()).toEqual(["failing_draft"]);
      await lab.ok.post(`${path}/publish`, { categories: "metals" });
      expect((await seen()).status).toBe(2);
    });

    test("ends as usual if the version passes nothing that the draft fails", async () => {
      const { lab, id, publish, hold, release, seen } = await scene({}, withPanel);
      await hold();
      await publish(POTENCY);
      await lab.submit(id, { ...POTENCY, ...lead(900) });
      await release();
      expect(await seen()).toMatchObject({ status: 3, lab_data: { version: 1 } });
    });
  });

  test("is the only one that paying ends", async () => {
    const { lab, id, publish, hold, holds, seen } = await scene();
    await lab.ok.patch(`/v0/labs/client/${lab.client.id}`, { hold_until_paid: true });
    await hold();
    await publish(lead(1));
    await lab.ok.post("/v0/labs/orders/paid", { order_ids: id.split(".")[0] });
    expect(await holds()).toEqual(["decision"]);
    expect(await seen()).toMatchObject(NOTHING);
  });
});

describe("where the state comes first", () => {
  async function filing(metrcFields = {}, sample = {}) {
    const { lab, published } = await filingLab(service, {}, metrcFields);
    expect((await lab.ok.patch("/v0/labs/lab", { regulator: "ca" })).lab.release_after_filing).toBe(true);
    const filed = await published(sample);
    return { ...about(lab, filed.id), filed };
  }

  test("a version is released when Assay has filed it, and its amendment waits again", async () => {
    const { lab, filed, seen, holds } = await filing({ auto_file: true });
    await filed.until({ state: "filed" });
    expect((await seen()).status).toBe(1);
    await filed.publish(flowerResults("42"));
    expect(await holds()).toEqual(["filing"]);
    await lab.ok.post(`${filed.path}/mark`, { note: "Corrected by the state" });
    expect((await seen()).lab_data.version).toBe(2);
  });

  test("only a reason releases it sooner, and only that version", async () => {
    const { lab, order, filed, hold, release, holds } = await filing();
    await hold();
    await release();
    expect(await holds()).toEqual(["filing"]);
    expect((await lab.post(`${order}/release`, { reason: " " })).body.error_details).toHaveProperty("reason");
    await release({ reason: "Metrc is down, and the state agreed" });
    expect(await holds()).toEqual([]);
    await filed.publish(flowerResults("42"));
    expect(await holds()).toEqual(["filing"]);
    await lab.ok.patch("/v0/labs/lab", { release_after_filing: false });
    expect(await holds()).toEqual([]);
  });

  test("calling the sample R&D releases only a version that says so", async () => {
    const { lab, path, holds } = await filing();
    await lab.ok.patch(path, { purpose: "r_and_d" });
    expect(await holds()).toEqual(["filing"]);
    await lab.ok.post(`${path}/publish`);
    expect(await holds()).toEqual([]);
  });

  test("a filing that is reopened counts no longer", async () => {
    const { lab, filed, hold, holds } = await filing();
    await hold();
    await lab.ok.post(`${filed.path}/mark`, { note: "By hand" });
    expect(await holds()).toEqual(["decision"]);
    await lab.ok.post(`${filed.path}/reopen`, { note: "The wrong sample" });
    expect(await holds()).toEqual(["decision", "filing"]);
  });

  test.each([{}, { regulator_sample_id: "TAG", purpose: "r_and_d" }])("%j is not held", async (sample) => {
    const { publish, holds } = await scene({ regulator: "ca" }, () => sample);
    await publish(lead(1));
    expect(await holds()).toEqual([]);
  });
});
