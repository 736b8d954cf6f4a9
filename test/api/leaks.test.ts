import { hash } from "node:crypto";
import { PDFDocument, PDFName } from "@cantoo/pdf-lib";
import { sql } from "kysely";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { pack } from "../../src/platform/database/packed.ts";
import type { Api } from "../support/api.ts";
import { lead } from "../support/lab.ts";
import { PRIVATE, taggedJpeg, taggedPng } from "../support/metadata.ts";
import { OPERATIONS, pathsOf } from "../support/operations.ts";
import { hasPoppler, pdfPages, pdfText } from "../support/pdf.ts";
import { newPerson } from "../support/people.ts";
import { cornerOf, PHOTO_CORNER, photo } from "../support/photo.ts";
import { startReceiver } from "../support/receiver.ts";
import { useService } from "../support/service.ts";
import { download, jpeg, png, sending } from "../support/uploads.ts";
import { eventually, LOOPBACK, subscribe } from "../support/webhooks.ts";

const service = useService({ outboundAllow: LOOPBACK });
const PUBLISH = { publish_data: true };

/** All that a caller can read of these records, from every route of its side. */
async function everythingRead(who: Api, root: string, ids: (string | number)[]) {
  let text = "";
  for (const operation of OPERATIONS.filter(
    ({ method, template }) => method === "GET" && template.startsWith(root),
  )) {
    for (const path of pathsOf(operation, () => ids)) text += (await who.get(path)).text;
  }
  return text;
}

test.each(["this release", "an earlier one"])(
  "an assay's notes, published by %s, reach no client",
  async (release) => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    const hook = await subscribe(lab.client);
    const info = { notes: "Hush! 1", notes_2: "Hush! 2", notes_10: "Hush! 10", footnote: "For all to see" };
    const { metals } = lead(1);
    const categories = {
      metals: { ...metals, info_fields: { ...metals.info_fields, ...info } },
      general: { info_fields: info },
    };
    await lab.submit(id, categories, PUBLISH);
    const { lab_data, coa, public_url } = await lab.read(id);
    expect(lab_data.categories.metals.info_fields).toMatchObject(info);
    if (release !== "this release") {
      const { revision: _lab, ...frozen } = lab_data;
      await service.services.database.transaction((db) =>
        sql`update publications set client_data = ${pack(JSON.stringify(frozen))} where lab_id = ${lab.id}`.execute(
          db,
        ),
      );
    }

    const messages = await hook.settled();
    expect(messages).toContainEqual(
      expect.objectContaining({ type: "sample.published", data: expect.objectContaining({ sample_id: id }) }),
    );
    const page = await (await fetch(public_url)).text();
    expect(page).toContain(id);
    const shown = [await everythingRead(lab.client, "/v0/clients", [id, id.split(".")[0]]), page];
    if (hasPoppler) shown.push(pdfText((await download(coa.url)).bytes));
    for (const text of shown) expect(text).toContain(info.footnote);
    expect([...shown, JSON.stringify(messages)].join()).not.toContain("Hush!");
  },
);

test("only those who may set a webhook's URL can read its token", async () => {
  const lab = await service.newLab({ regulator: "or" });
  for (const [owner, root, clientId] of [
    [lab, "/v0/labs", undefined],
    [lab.client, "/v0/clients", lab.client.id],
  ] as const) {
    const events = clientId ? undefined : "regulator_report.ready";
    const hook = await subscribe(owner, events, (response, { url }) =>
      response.writeHead(404).end(`No ${url}`),
    );
    await owner.ok.patch(hook.path, { url: `${hook.url}/hush/hook?token=hush` });
    const { delivery } = await owner.ok.post(`${hook.path}/test`);
    await eventually(async () => expect((await hook.delivery(delivery.id)).last_error).toContain("404"));

    expect((await owner.ok.get(hook.path)).webhook.url).toContain("hush");
    for (const reader of [
      await lab.newKey({ read_only: true }, clientId),
      await newPerson(service, lab, "viewer", { clientId }),
    ]) {
      const text = await everythingRead(reader, root, [hook.webhook.id, delivery.id]);
      expect(text).toContain(`${hook.url}/…`);
      expect(text).toContain(delivery.message_id);
      expect(text).not.toContain("hush");
    }
  }
});

describe("a picture's metadata", () => {
  async function scene() {
    const lab = await service.newLab();
    const id = await lab.newSample();
    const upload = async (path: string, bytes: Uint8Array, form = {}) =>
      (await lab.ok.post(`/v0/labs/${path}`, form, sending(bytes, "made-up"))).file;
    return { lab, id, upload, certificate: async () => (await download((await lab.read(id)).coa.url)).bytes };
  }

  test.each([
    ["JPEG", jpeg(), taggedJpeg],
    ["PNG", png(), taggedPng],
  ])("stays in the lab's %s, and is in none that the client gets", async (_kind, plain, tagged) => {
    const { lab, id, upload } = await scene();
    const orderId = id.split(".")[0];
    const original = tagged(plain);
    for (const path of [
      `sample/${id}/image`,
      `sample/${id}/coa_addition`,
      `order/${orderId}/document`,
      "lab/logo",
    ]) {
      const { url, sha256 } = await upload(path, original);
      expect([(await download(url)).bytes, sha256]).toEqual([original, hash("sha256", original)]);
    }
    await lab.submit(id, lead(1), PUBLISH);

    const read = (path: string) => lab.client.ok.get(`/v0/clients/${path}`);
    const [{ sample }, { order }] = [await read(`sample/${id}`), await read(`order/${orderId}`)];
    for (const file of [
      sample.images[0],
      sample.coa_additions[0],
      order.documents[0],
      (await read("lab")).lab.logo,
    ]) {
      expect((await download(file.url)).bytes).toEqual(plain);
      expect(file).toMatchObject({ sha256: hash("sha256", plain), size: plain.length });
    }
  });

  test("in more parts than a camera writes is refused", async () => {
    const { lab, id } = await scene();
    const comments = Buffer.alloc(4 * 100_000, Buffer.from([0xff, 0xfe, 0, 2]));
    const bytes = Buffer.concat([jpeg().subarray(0, 2), comments, jpeg().subarray(2)]);
    expect((await lab.post(`/v0/labs/sample/${id}/image`, {}, sending(bytes, "a.jpg"))).status).toBe(400);
  });

  test("is nowhere in the certificate", async () => {
    const { lab, id, upload, certificate } = await scene();
    const pictures = [64, 72, 80, 88, 96, 1600].map((width) => taggedJpeg(photo(width, 800)));
    const host = await startReceiver((response) => response.end(pictures[0]));
    const scan = await PDFDocument.create();
    const page = scan.addPage();
    page.drawImage(await scan.embedJpg(new Uint8Array(pictures[1])));
    page.node.set(PDFName.of("Metadata"), scan.context.register(scan.context.stream(PRIVATE)));
    await upload(`sample/${id}/coa_addition`, await scan.save());
    await upload(`sample/${id}/coa_addition`, pictures[2]);
    await upload("lab/logo", pictures[3]);
    await upload("lab/signature", pictures[4], { signatory_name: "Director" });
    await upload(`sample/${id}/image`, pictures[5]);
    const { metals } = lead(1);
    const categories = {
      metals: { ...metals, info_fields: { ...metals.info_fields, signature: host.url } },
      general: { info_fields: { signatory_name: "Director" } },
    };
    const signer = await lab.newKey({ signs_as: "Director" });
    await signer.ok.post(`/v0/labs/sample/${id}/test_results`, { test_results: { categories }, ...PUBLISH });

    const pdf = await certificate();
    expect(pdf.toString("latin1").match(/\xff\xd8\xff/g)).toHaveLength(pictures.length);
    expect(pdf.includes(PRIVATE)).toBe(false);
  });

  function quarterPng(width: number, height: number) {
    const image = new PNG({ width, height });
    for (let at = 0; at < width * height; at++) {
      const isDark = at % width < width / 2 && at < (width * height) / 2;
      image.data.set([...(isDark ? PHOTO_CORNER : [128, 128, 128]), 255], 4 * at);
    }
    return PNG.sync.write(image);
  }

  test.skipIf(!hasPoppler)("still turns it upright, small or large", async () => {
    const { lab, id, upload, certificate } = await scene();
    for (const width of [800, 1600]) {
      await upload(`sample/${id}/coa_addition`, taggedJpeg(photo(width, width / 2), 6));
      await upload(`sample/${id}/coa_addition`, taggedPng(quarterPng(width, width / 2), 6));
    }
    await lab.submit(id, lead(1), PUBLISH);
    const pdf = await certificate();
    const last = pdfPages(pdf).length;
    expect([3, 2, 1, 0].map((back) => cornerOf(pdf, last - back))).toEqual(Array(4).fill("tall top right"));
  });
});
