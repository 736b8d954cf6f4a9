import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { composeCertificate } from "../../src/lab/certificates/document/compose.ts";
import { getPublication } from "../../src/lab/samples/publications.ts";
import { fromJson } from "../../src/platform/database/json.ts";
import type { Api } from "../support/api.ts";
import { TEN_SERVINGS } from "../support/gummy.ts";
import { download, hasPoppler, pdfPages, pdfText, pixelsOf, plainPng } from "../support/pdf.ts";
import { newPerson, newSigner, PASSWORD as password } from "../support/people.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { sending } from "../support/uploads.ts";

const service = useService();

const DIRECTOR = "Dana Director, PhD";
const BLUE = [10, 10, 200];
const NAMED = { signatory_name: DIRECTOR };
const IMAGE_URL = "http://127.0.0.1:9/signature.png";

const metals = (values: Record<string, string>, info = {}, units = "ppb") => {
  const limit = units === "ppb" ? "500" : "0.5";
  const rows = Object.entries(values).map(([name, value]) => [name, { value, limit }]);
  return { metals: assay(units, Object.fromEntries(rows), { report_units: "ppb", ...info }) };
};
const moisture = (value: string, info = {}) => ({ moisture: assay("%", { percent_moisture: value }, info) });
const all = (named: object = NAMED) => ({
  ...metals({ lead: "1", cadmium: "2" }, named),
  ...moisture("9", named),
  general: { info_fields: named },
});
const EVERYWHERE = ["general", "metals", "moisture"];

async function scene(settings = {}) {
  const lab = await service.newLab(settings);
  const id = await lab.newSample(TEN_SERVINGS);
  const path = `/v0/labs/sample/${id}`;
  const director = await newPerson(service, lab, "reviewer", { name: DIRECTOR });
  const upload = (who: Api, form = {}) =>
    who.post("/v0/labs/lab/signature", { ...NAMED, ...form }, sending(plainPng(BLUE), "director.png"));
  const { file } = (await upload(lab)).body;

  return {
    ...{ lab, id, path, director, upload, file },
    admin: await newPerson(service, lab, "admin"),
    analyst: await newPerson(service, lab, "analyst"),
    signer: await lab.newKey({ signs_as: DIRECTOR }),
    save: (who: Api, categories: object) =>
      who.ok.post(`${path}/test_results`, { test_results: { categories } }),
    merge: (who: Api, categories: object, form = {}) =>
      who.ok.patch(`${path}/test_results`, { test_results: { categories }, ...form }),
    /** Publishes, and gives the categories that print an image. Every other must say that it is not signed. */
    async signed(publisher: Api = lab) {
      const { version } = (await publisher.ok.post(`${path}/publish`)).sample.lab_data;
      const db = service.services.database.read;
      const row = await getPublication(db, { lab_id: lab.id, id }, version, ["snapshot", "client_data"]);
      const [snapshot, data] = [fromJson(row.snapshot), fromJson<any>(row.client_data as never)];
      const fetched = new Map([[IMAGE_URL, "fetched"]]);
      return Object.keys(data.categories)
        .toSorted()
        .flatMap((category) => {
          const alone = { ...data, categories: { [category]: data.categories[category] } };
          const { assays, authorization } = composeCertificate(snapshot, alone, fetched);
          const { signatory } = assays[0] ?? authorization;
          if (signatory) expect(signatory.state).toBe(signatory.image ? "signed" : "unsigned");
          return signatory?.image === "fetched" ? `${category} by URL` : signatory?.image ? category : [];
        });
    },
  };
}

type Scene = Awaited<ReturnType<typeof scene>>;
type Case = [string, (scene: Scene) => Promise<unknown>, string[]];

test.skipIf(!hasPoppler).each([
  ["a key that signs in her name", true],
  ["any other key", false],
])("the PDF and the public page of results from %s", async (_case, prints) => {
  const { lab, id, signer, save, signed } = await scene();
  await save(prints ? signer : lab, all());
  await signed();
  const { coa, public_url } = await lab.read(id);
  const pdf = await download(coa.url);
  expect(pdfPages(pdf).some((_text, page) => pixelsOf(pdf, page + 1, BLUE) > 0)).toBe(prints);
  for (const text of [pdfText(pdf), await (await fetch(public_url)).text()]) {
    expect([text.includes("Signed"), text.includes(`${DIRECTOR} (not signed)`)]).toEqual([prints, !prints]);
  }
});

test.skipIf(!hasPoppler).each([
  ["a key that signs in that name", "Signed"],
  ["any other key", "Signatory"],
])("a name with no stored image, from %s, prints under %s", async (_case, label) => {
  const lab = await service.newLab();
  const id = await lab.newSample();
  const key = await lab.newKey(label === "Signed" ? { signs_as: DIRECTOR } : {});
  const form = { test_results: { categories: metals({ lead: "1" }, NAMED) }, publish_data: true };
  await key.ok.post(`/v0/labs/sample/${id}/test_results`, form);
  const { coa, public_url } = await lab.read(id);
  for (const text of [pdfText(await download(coa.url)), await (await fetch(public_url)).text()]) {
    expect(text).toContain(`${label}: ${DIRECTOR}`);
    expect(text).not.toContain("not signed");
  }
});

describe("after a key has signed", () => {
  const signerEdit = (s: Scene, form: object) => s.admin.ok.patch(`/v0/labs/key/${s.signer.key.id}`, form);
  const cases: Case[] = [
    ["it merges a figure", (s) => s.merge(s.signer, metals({ lead: "3" })), EVERYWHERE],
    [
      "her other key does",
      async (s) => s.merge(await s.lab.newKey({ signs_as: `Another\n${DIRECTOR}` }), metals({ lead: "3" })),
      EVERYWHERE,
    ],
    ["another key does", (s) => s.merge(s.lab, metals({ lead: "3" })), ["moisture"]],
    ["a person does", (s) => s.merge(s.analyst, metals({ lead: "3" })), ["moisture"]],
    [
      "a person saves all, with one changed",
      (s) => s.save(s.analyst, { ...all(), ...moisture("8", NAMED) }),
      ["metals"],
    ],
    [
      "a person saves all as it was, in other units",
      (s) => s.save(s.analyst, { ...all(), ...metals({ cadmium: "0.0020", lead: "0.001" }, NAMED, "ppm") }),
      EVERYWHERE,
    ],
    ["a person adds a note", (s) => s.merge(s.analyst, metals({}, { notes: "Checked" })), EVERYWHERE],
    [
      "a person corrects the dilution",
      (s) => s.merge(s.analyst, metals({}, { extra_dilution: "2" })),
      ["moisture"],
    ],
    [
      "a person changes a limit",
      (s) => s.merge(s.analyst, { metals: assay("ppb", { lead: { limit: "900" } }) }),
      ["moisture"],
    ],
    ["a person declares a verdict", (s) => s.merge(s.analyst, metals({}, { status: 2 })), ["moisture"]],
    ["a person removes a figure", (s) => s.merge(s.analyst, {}, { remove: "metals.lead" }), ["moisture"]],
    ["a person removes an assay", (s) => s.merge(s.analyst, {}, { remove: "metals" }), ["moisture"]],
    [
      "a person adds an assay",
      (s) => s.merge(s.analyst, { terpenes: assay("%", { linalool: "1" }) }),
      ["metals", "moisture"],
    ],
    [
      "a person imports a file",
      (s) =>
        s.analyst.ok.post(
          "/v0/labs/results/import",
          { submit: true },
          sending(Buffer.from(`sample_id,compound,value,units\n${s.id},lead,7,ppb\n`), "run.csv"),
        ),
      ["moisture"],
    ],
    [
      "it merges beside a person's figure",
      async (s) => [
        await s.merge(s.analyst, metals({ lead: "3" })),
        await s.merge(s.signer, metals({ cadmium: "3" }, NAMED)),
      ],
      ["moisture"],
    ],
    [
      "it sends a person's changes as its own",
      async (s) => [
        await s.merge(s.analyst, moisture("8")),
        await s.save(s.signer, { ...all(), ...moisture("8", NAMED) }),
      ],
      EVERYWHERE,
    ],
    [
      "it merges the whole of an assay that a person changed",
      async (s) => [await s.merge(s.analyst, moisture("8")), await s.merge(s.signer, moisture("7"))],
      EVERYWHERE,
    ],
    [
      "it brings back a person's withdrawn figure",
      async (s) => {
        await s.merge(s.analyst, metals({ lead: "3" }));
        await s.signed();
        await s.lab.ok.post(`${s.path}/withdraw`, { reason: "Wrong jar" });
        await s.merge(s.signer, metals({ cadmium: "3" }, NAMED));
        await s.merge(s.signer, {}, { keep_withdrawn: true });
      },
      ["moisture"],
    ],
    [
      "a person edits the sample, and judges it again",
      async (s) => [
        await s.analyst.ok.patch(s.path, { servings_per_container: "5" }),
        await s.director.ok.post(`${s.path}/rejudge`),
      ],
      EVERYWHERE,
    ],
    ["it loses the right", (s) => signerEdit(s, { signs_as: "" }), []],
    ["it gets another name", (s) => signerEdit(s, { signs_as: "Dana Director" }), []],
    ["it is revoked", (s) => s.admin.ok.delete(`/v0/labs/key/${s.signer.key.id}`), []],
  ];

  test.each(cases)("%s", async (_case, act, expected) => {
    const made = await scene();
    await made.save(made.signer, all());
    await act(made);
    expect(await made.signed()).toEqual(expected);
  });
});

test("a person cannot add her name to her key's figures", async () => {
  const { signer, analyst, save, signed } = await scene();
  await save(signer, all({}));
  await save(analyst, all());
  expect(await signed()).toEqual([]);
});

test("revisions of earlier releases, which kept no submitters, are signed by the same rule", async () => {
  const { lab, id, signer, analyst, save, merge, signed } = await scene();
  await save(signer, all());
  await merge(analyst, metals({ lead: "3" }));
  await merge(signer, metals({ cadmium: "3" }));
  await service.services.database.transaction((db) =>
    sql`update revisions set figures = null where lab_id = ${lab.id} and sample_id = ${id}`.execute(db),
  );
  expect(await signed()).toEqual(["moisture"]);
});

describe("a person", () => {
  const rename = (s: Scene, id: number, name: string) => s.admin.ok.patch(`/v0/labs/person/${id}`, { name });

  test.each([
    ["the director", async (s) => s.director, true],
    [
      "the director under a new name",
      (s) => rename(s, s.director.id, "Dana Married").then(() => s.director),
      true,
    ],
    ["her namesake", (s) => newPerson(service, s.lab, "reviewer", { name: DIRECTOR }), false],
    ["an admin who takes her name", (s) => rename(s, s.admin.id, DIRECTOR).then(() => s.admin), false],
    [
      "an admin who swaps names with her, even once the image is replaced",
      async (s) => {
        await rename(s, s.director.id, "Someone");
        await rename(s, s.admin.id, DIRECTOR);
        await s.upload(s.lab);
        return s.admin;
      },
      false,
    ],
    [
      "a namesake invited after she has left",
      async (s) => {
        await s.admin.ok.delete(`/v0/labs/person/${s.director.id}`);
        return newPerson(service, s.lab, "reviewer", { name: DIRECTOR });
      },
      false,
    ],
    [
      "whom an admin gave the image",
      (s) => s.upload(s.admin, { person_id: s.admin.id }).then(() => s.admin),
      true,
    ],
  ] as [string, (scene: Scene) => Promise<Api>, boolean][])(
    "publishes: %s",
    async (_case, publisher, signs) => {
      const made = await scene();
      await made.save(made.analyst, all());
      expect(await made.signed(await publisher(made))).toEqual(signs ? EVERYWHERE : []);
    },
  );

  type Approve = (categories?: string) => Promise<unknown>;
  test.each([
    ["everything", (_s, approve) => approve(), EVERYWHERE],
    ["one assay", (_s, approve) => approve("metals"), ["metals"]],
    ["each in turn", (_s, approve) => approve("metals").then(() => approve("moisture")), EVERYWHERE],
    ["before a change", (s, approve) => approve().then(() => s.merge(s.lab, moisture("8"))), ["metals"]],
    [
      "before a removal",
      (s, approve) => approve().then(() => s.merge(s.lab, {}, { remove: "moisture" })),
      ["metals"],
    ],
    [
      "again after a removal",
      async (s, approve) => [
        await approve(),
        await s.merge(s.lab, {}, { remove: "moisture" }),
        await approve(),
      ],
      ["general", "metals"],
    ],
  ] as [string, (scene: Scene, approve: Approve) => Promise<unknown>, string[]][])(
    "approves %s",
    async (_case, act, expected) => {
      const made = await scene();
      const reviewer = await newSigner(service, made.lab);
      await made.upload(made.admin, { person_id: reviewer.id });
      await made.save(made.analyst, all());
      await act(made, (categories) => reviewer.ok.post(`${made.path}/approve`, { password, categories }));
      expect(await made.signed()).toEqual(expected);
    },
  );

  test.skipIf(!hasPoppler).each([
    ["its owner's, who was invited after it was stored", "New Reviewer", true],
    ["no namesake's", DIRECTOR, false],
  ])("the image beside an approval is %s", async (_case, name, prints) => {
    const { lab, id, path, upload, save } = await scene();
    await upload(lab, { signatory_name: name });
    await save(lab, all({}));
    await (await newSigner(service, lab, name)).ok.post(`${path}/approve`, { password });
    await lab.ok.post(`${path}/publish`);
    const pdf = await download((await lab.read(id)).coa.url);
    expect(pdfText(pdf)).toMatch(/Reviewed and approved for release: .+, \d{4}-\d\d-\d\d \d\d:\d\d UTC/);
    expect(pdfPages(pdf).some((_text, page) => pixelsOf(pdf, page + 1, BLUE) > 0)).toBe(prints);
  });

  test("owns an image by being the one bearer of its name, or by an admin's choice among the staff", async () => {
    const { lab, admin, director, file, upload } = await scene();
    expect(file.person_id).toBe(director.id);
    for (const _twin of [1, 2]) await newPerson(service, lab, "reviewer", { name: "Twin" });
    expect((await upload(lab, { signatory_name: "Twin" })).body.file).not.toHaveProperty("person_id");
    expect((await upload(lab, { person_id: admin.id })).status).toBe(403);
    const buyer = await newPerson(service, lab, "admin", { clientId: lab.client.id });
    expect((await upload(admin, { person_id: buyer.id })).body.error_details).toHaveProperty("person_id");
  });
});

test("a signature URL prints for any key, until a person sends the signatory", async () => {
  const { lab, analyst, save, merge, signed } = await scene();
  const linked = { ...NAMED, signature: IMAGE_URL };
  await save(lab, all(linked));
  await merge(analyst, metals({ lead: "3" }));
  await merge(analyst, moisture("8", linked));
  await merge(lab, moisture("7"));
  expect(await signed()).toEqual(["general by URL", "metals by URL"]);
});

test("where approval is required, a URL does not print, and her key still signs", async () => {
  const { lab, path, signer, save, merge, signed } = await scene({ require_approval: true });
  await save(signer, all());
  await merge(lab, moisture("8", { signature: IMAGE_URL }));
  await (await newSigner(service, lab)).ok.post(`${path}/approve`, { password });
  expect(await signed()).toEqual(["metals"]);
});

test("only an admin lets a key sign, only a lab's key, and the trail says so", async () => {
  const { lab, admin, director, save, signed } = await scene();
  const path = `/v0/labs/key/${lab.key.id}`;
  const form = { signs_as: ` ${DIRECTOR} \r\n\r\nAnother` };
  expect([(await lab.patch(path, form)).status, (await director.patch(path, form)).status]).toEqual([
    401, 403,
  ]);
  for (const refused of [
    await admin.patch(`/v0/labs/key/${lab.client.key.id}`, form),
    await admin.post("/v0/labs/keys", { ...form, client_id: lab.client.id }),
  ]) {
    expect(refused.body.error_details).toHaveProperty("signs_as");
  }

  await save(lab, all());
  const signs_as = `${DIRECTOR}\nAnother`;
  expect((await admin.ok.patch(path, form)).key).toMatchObject({ signs_as });
  expect((await admin.ok.patch(path, { name: "LIMS" })).key).toMatchObject({ signs_as });
  expect((await lab.ok.get("/v0/labs/audit")).entries[1]).toMatchObject({
    action: "key.edited",
    changes: { signs_as: { from: null, to: signs_as } },
  });
  expect(await signed()).toEqual(EVERYWHERE);
});
