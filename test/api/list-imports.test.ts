import iconv from "iconv-lite";
import { expect, test } from "vitest";
import type { Api } from "../support/api.ts";
import { useService } from "../support/service.ts";
import { workbook } from "../support/workbook.ts";

const service = useService();

const upload = (api: Api, path: string, bytes: string | Uint8Array, form = {}) =>
  api.post(path, form, { files: { file: { filename: "list.csv", bytes } } });
const messagesOf = (notes: { message: string }[]) => notes.map(({ message }) => message);

const CLIENTS = [
  "Our customers",
  "Company;Licence #;E-mail;ZIP;Owes",
  "Café Verde;C11-1;a@example.com;01234;12",
  "Café Verde;C11-2;;;",
  "made-up farm;;;;",
  "Verde again;c111;;;",
].join("\r\n");

test("a quoted address of two lines is one cell", async () => {
  const list = 'Name,Address,ZIP\r\nFarm,"12 Main St, Suite 4\r\nPortland, OR",97201\r\nBarn,,97202';
  const { body } = await upload(await service.newLab(), "/v0/labs/clients/import", list, {});
  expect(body.clients).toEqual([
    { name: "Farm", address_line_1: "12 Main St, Suite 4 Portland, OR", zipcode: "97201" },
    { name: "Barn", zipcode: "97202" },
  ]);
});

test("a lab previews its clients, adds them, and adds none twice", async () => {
  const lab = await service.newLab();
  const send = (bytes: string | Uint8Array, form = {}) => upload(lab, "/v0/labs/clients/import", bytes, form);
  const count = async () => (await lab.ok.get("/v0/labs/clients")).clients.length;

  const { body } = await send(CLIENTS);
  expect(body.clients).toEqual([
    { name: "Café Verde", license_number: "C11-1", email: "a@example.com", zipcode: "01234" },
    { name: "Café Verde", license_number: "C11-2" },
  ]);
  expect([body.problems, body.set_aside, body.left_out]).toMatchObject([
    [],
    [{ row: 5 }, { row: 6 }],
    [{ column: "Owes" }],
  ]);
  for (const encoding of ["windows-1252", "utf-16"])
    expect((await send(iconv.encode(CLIENTS, encoding))).body.clients).toEqual(body.clients);

  const refused = await send(`${CLIENTS}\r\n;C11-9;;;`, { submit: true });
  expect(refused.body.error_details.file).toEqual(["list.csv, row 7: The name is missing."]);
  expect((await send("Name,License\nFarm,4.12E+15")).body.problems).toMatchObject([{ column: "License" }]);
  expect(await count()).toBe(1);
  await send(CLIENTS, { submit: true });
  await send(CLIENTS, { submit: true });
  expect(await count()).toBe(3);
});

test("a client's spreadsheet becomes the samples of an order", async () => {
  const lab = await service.newLab();
  const newPackage = async (name: string) =>
    (await lab.ok.post("/v0/labs/testpackages", { name })).test_package.id;
  const [potency, safety] = [await newPackage("Potency"), await newPackage("Metals, pesticides")];
  const send = (rows: string[], form = {}) =>
    upload(lab.client, "/v0/clients/samples/import", rows.join("\n"), form);
  const header = "Product,Type,Batch #,Tests,Harvest date,Purpose,Metrc tag";

  const { body } = await send(
    [header, 'Mint,gummy,007,"Metals, pesticides",18 Mar 2026,R&D, 1A40 ', "Lemon,,,,,,"],
    { type_id: 1, test_package_ids: potency },
  );
  expect(body.samples).toEqual([
    {
      name: "Mint",
      type_id: 31,
      batch_id: "007",
      test_package_ids: [safety],
      production_date: "2026-03-18",
      purpose: "r_and_d",
      regulator_sample_id: "1A40",
    },
    { name: "Lemon", type_id: 1, test_package_ids: [potency] },
  ]);
  expect(
    (await lab.client.ok.post("/v0/clients/order", { order: { samples: body.samples } })).order.sample_count,
  ).toBe(2);

  const faulty = await send([
    header,
    "A,Flower,,Potancy,03/04/2026,,1.2E+23",
    "B,,,,,,",
    "C,Trim,,,,,,extra",
  ]);
  expect(faulty.body.samples).toEqual([]);
  expect(messagesOf(faulty.body.problems).sort()).toEqual([
    expect.stringMatching(/row 2, column "Harvest date": .* could be two/),
    expect.stringMatching(/row 2, column "Metrc tag": .* has lost digits/),
    expect.stringMatching(/row 2, column "Tests": "Potancy" is no test package.*"Potency"/),
    expect.stringMatching(/row 2, column "Type": .*"Flower - Cured"/),
    expect.stringMatching(/row 3: The type is missing/),
    expect.stringMatching(/row 4: .*more cells/),
  ]);
  expect(messagesOf((await send(["Name", ...Array(501).fill("A")])).body.problems)).toEqual([
    expect.stringContaining("at most 500 samples"),
  ]);
});

test("businesses that share a placeholder for a license are told apart by name", async () => {
  const lab = await service.newLab();
  const list = "Name,License\nHill,N/A\nDale,n/a\nFen,Pending\nMoor,Pending\nhill,Pending";
  const added = async () =>
    (await upload(lab, "/v0/labs/clients/import", list, { submit: true })).body.clients.map(
      ({ name }) => name,
    );
  expect([await added(), await added()]).toEqual([["Hill", "Dale", "Fen", "Moor"], []]);
  const another = await lab.ok.post("/v0/labs/clients", { name: "Heath", license_number: "N/A" });
  expect(another.warnings).toEqual([]);
});

test.each([
  ["clients", {}],
  ["samples", { type_id: 1 }],
])("a hidden row of %s is read only if that is asked", async (kind, form) => {
  const lab = await service.newLab();
  const list = workbook({ name: "List", rows: [["Name"], ["Hill"], ["Dale"]], hiddenRows: [2] });
  const send = async (more = {}) =>
    (await upload(lab, `/v0/labs/${kind}/import`, list, { ...form, ...more })).body;
  expect((await send()).problems).toMatchObject([{ row: 2 }]);
  expect((await send({ hidden: "skip" }))[kind]).toMatchObject([{ name: "Dale" }]);
  expect((await send({ hidden: "read" }))[kind]).toHaveLength(2);
});

test("tags in use are found together, and a client finds only its own", async () => {
  const lab = await service.newLab();
  const [id, rejected] = [
    await lab.newSample({ regulator_sample_id: "1A41" }),
    await lab.newSample({ regulator_sample_id: "1A42" }),
  ];
  await lab.ok.post(`/v0/labs/sample/${rejected}/reject`, { reason: "Broken" });
  const query = { tags: "1a41,1A42,1A43" };
  const found = [{ id, regulator_sample_id: "1A41" }];
  expect((await lab.ok.get("/v0/labs/samples/tags", query)).in_use).toEqual(found);
  expect((await lab.client.ok.get("/v0/clients/samples/tags", query)).in_use).toEqual(found);
  expect((await (await lab.newClient()).ok.get("/v0/clients/samples/tags", query)).in_use).toEqual([]);
});

test("an import knows a client's further license, and no package that is another client's", async () => {
  const lab = await service.newLab();
  const other = await lab.newClient({ name: "Holding" });
  await lab.ok.post(`/v0/labs/client/${other.id}/licenses`, { license_number: "C11-2" });
  const { body } = await upload(lab, "/v0/labs/clients/import", "Name,License\nHolding East,c11 2");
  expect([body.clients, messagesOf(body.set_aside)]).toEqual([[], [expect.stringContaining("“Holding”")]]);

  await lab.ok.post("/v0/labs/testpackages", { name: "Secret", client_ids: other.id });
  const read = async (api: Api) =>
    (await upload(api, "/v0/clients/samples/import", "Name,Type,Tests\nA,Gummy,Secret")).body.samples;
  expect([(await read(lab.client)).length, (await read(other)).length]).toEqual([0, 1]);
});
