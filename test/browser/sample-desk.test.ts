import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { scanBarcode } from "../support/barcode.ts";
import { expectAccessible, PHONE, settled, useConsole } from "../support/browser.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { CHROMIUM } from "../support/machine.ts";
import { hasPoppler, pdfPages } from "../support/pdf.ts";
import { newPerson, newSigner, PASSWORD } from "../support/people.ts";
import { workbook } from "../support/workbook.ts";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const confirm = (page: Page, name: string) =>
  page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
const closed = (page: Page) => page.getByRole("dialog").waitFor({ state: "detached" });
const listed = (page: Page) =>
  expect.poll(() => page.locator(".row-link").allTextContents(), { timeout: 30_000 });
const choose = (page: Page, csv: string | Uint8Array) =>
  page
    .getByLabel("Spreadsheet", { exact: true })
    .setInputFiles({ name: "list.csv", mimeType: "text/csv", buffer: Buffer.from(csv) });

async function fromMenu(page: Page, name: string) {
  await button(page, "Correct or reject the sample").click();
  await page.getByRole("menuitem", { name, exact: true }).click();
}

async function newPackage(lab: TestLab, name: string, test_type_ids: string): Promise<number> {
  return (await lab.ok.post("/v0/labs/testpackages", { name, test_type_ids, turnaround_days: 3 }))
    .test_package.id;
}

describe.skipIf(!CHROMIUM)("each sample on its own", () => {
  const { service, open } = useConsole();

  test("the desk receives, corrects and tracks a sample, and mends a wrong tag and client", async () => {
    const lab = await service.newLab();
    const test_package_ids = [await newPackage(lab, "Potency", "1")];
    await newPackage(lab, "Metals", "7");
    await lab.newClient({ name: "Rightful Farm" });
    const order = await lab.newOrder([{ regulator_sample_id: "WRONG", test_package_ids }]);
    const { id } = order.samples[0];
    const page = await open(await newPerson(service, lab, "analyst"), `/samples/${id}`);

    await button(page, "Receive sample").click();
    await page.getByLabel("Weight (g)").fill("10");
    await confirm(page, "Receive");
    await closed(page);
    await fromMenu(page, "Correct tests or regulator's id");
    await page.getByLabel("Metals").check();
    await page.getByLabel("Reason").fill("Asked for by phone");
    await confirm(page, "Save");
    await page.getByRole("table", { name: "Work by test" }).getByText("Heavy Metals").waitFor();

    await page.getByRole("link", { name: "Custody" }).click();
    await button(page, "Add an entry").click();
    await page.getByLabel("What happened").selectOption("aliquot");
    await page.getByLabel("Weight (g)").fill("11");
    await confirm(page, "Add entry");
    await page.getByText("Only 10 g of the sample is left.").waitFor();
    await page.getByLabel("Weight (g)").fill("2.5");
    await confirm(page, "Add entry");
    await page.getByText("7.5 g").waitFor();

    await fromMenu(page, "Reject and log again");
    await page.getByLabel("The right regulator's id").fill("RIGHT");
    await page.getByLabel("Reason").fill("Tag mistyped");
    await confirm(page, "Reject and log again");
    await page.waitForURL(`/samples/${order.id}.0002`);

    await page.goto(`/orders/${order.id}/add`);
    await page.getByLabel("Name", { exact: true }).fill("Latecomer");
    await page.getByLabel("Type", { exact: true }).selectOption("1");
    await page.getByLabel("Regulator's sample id").fill("RIGHT");
    await button(page, "Add to the order").click();
    expect(await page.getByRole("alert").textContent()).toMatch(
      /0002 has the regulator's id RIGHT too.*No tests/,
    );
    await button(page, "Add to the order anyway").click();
    await button(page, "Change client").click();
    await page.getByLabel("Client", { exact: true }).selectOption("Rightful Farm");
    await page.getByLabel("Reason").fill("Two farms, one owner");
    await confirm(page, "Move order");
    await page.getByRole("link", { name: "Rightful Farm" }).waitFor();
    expect(await page.locator("td .badges").allTextContents()).toEqual([
      "Rejected",
      "In progress",
      "To receive",
    ]);

    await page.getByRole("link", { name: "Custody form" }).click();
    await page.locator(".custody-form").getByText("7.5 g").first().waitFor();
    await expect
      .poll(() => page.locator(".custody-form").textContent())
      .toMatch(/Rightful Farm.*Rejected: Tag mistyped.*Relinquished by/s);
  });

  test("the bench sees an assay's backlog by due date, and acts on many samples at once", async () => {
    const lab = await service.newLab({ require_approval: true });
    const test_package_ids = [await newPackage(lab, "Metals", "7")];
    const samples = [
      { name: "Later" },
      { name: "Late", due_date: "2020-01-01" },
      { name: "Changed", due_date: "2099-01-01" },
    ];
    const order = await lab.newOrder(samples.map((sample) => ({ ...sample, test_package_ids })));
    const reviewer = await newSigner(service, lab);
    const page = await open(reviewer, "/backlog");
    await page.getByRole("link", { name: "Heavy Metals 3, 1 overdue" }).waitFor();
    async function actOnAll(action: string) {
      await page.getByLabel("Select all").check();
      await button(page, action).click();
    }

    await actOnAll("Receive");
    await confirm(page, "Receive");
    await listed(page).toEqual(["Late", "Later", "Changed"]);
    await closed(page);
    for (const { id } of order.samples) await lab.submit(id, lead(1));

    await actOnAll("Approve");
    await page.getByRole("table", { name: "Drafts" }).waitFor();
    await page.getByLabel("Your password").fill(PASSWORD);
    await confirm(page, "Sign and approve");
    await closed(page);
    expect(await page.locator("td .badge").allTextContents()).toEqual(Array(3).fill("Approved"));

    await actOnAll("Publish");
    await page.getByRole("table", { name: "Drafts" }).waitFor();
    await page.waitForLoadState("networkidle");
    await lab.ok.patch(`/v0/labs/sample/${order.samples[2].id}`, { batch_id: "Unseen" });
    await confirm(page, "Publish");
    await page.getByText(/Done for 2 of 3\. \S+0003: Someone changed this/).waitFor();
    const { samples: after } = (await lab.ok.get(`/v0/labs/order/${order.id}`)).order;
    expect(after.map(({ status }) => status)).toEqual([1, 1, null]);

    const phone = await open(reviewer, "/samples?queue=needs_reissue", PHONE);
    await phone.getByRole("link", { name: "Awaiting review 1" }).waitFor();
    const tab = await phone.locator(".tabs [aria-current]").boundingBox();
    expect(tab && tab.x >= 0 && tab.x + tab.width <= PHONE.viewport.width).toBe(true);
    await phone.getByRole("link", { name: "Awaiting review 1" }).click();
    await phone.getByText("Due Jan 1, 2099").waitFor();
    await expectAccessible(phone);
  });

  test("a sample that a check holds is named, and the others are published", async () => {
    const lab = await service.newLab({ require_approval: true });
    const order = await lab.newOrder([{}, {}], { status_id: 3 });
    for (const { id } of order.samples) await lab.submit(id, lead(1));
    const reviewer = await newSigner(service, lab);
    await reviewer.ok.post(`/v0/labs/sample/${order.samples[0].id}/approve`, { password: PASSWORD });
    const page = await open(reviewer, "/samples");
    await page.getByLabel("Select all").check();
    await button(page, "Publish").click();
    await page.getByText(/0002: .*approv/).waitFor();
    await confirm(page, "Publish");
    await closed(page);
    const { samples } = (await lab.ok.get(`/v0/labs/order/${order.id}`)).order;
    expect(samples.map(({ status }) => status)).toEqual([1, null]);
  });

  test("a lab imports its clients, and a client orders from a spreadsheet, edits and cancels", async () => {
    const lab = await service.newLab();
    await newPackage(lab, "Potency", "1");
    const desk = await open(await newPerson(service, lab, "analyst"), "/clients");
    await button(desk, "Import").click();
    await choose(desk, "Company,License\nHill Farm,L1\nMade-up Farm,\n");
    await desk.getByText(/row 3: .* The row is skipped/).waitFor();
    await confirm(desk, "Add 1 client");
    await desk.getByText("1 client added").waitFor();
    await closed(desk);
    await button(desk, "New client").click();
    await desk.getByLabel("Name").fill("HILL FARM");
    await confirm(desk, "Add client");
    await desk.getByText("The client “Hill Farm” has this name too.").waitFor();
    await confirm(desk, "Add client anyway");
    await button(desk, "Archive").click();
    await button(desk, "Restore").waitFor();
    await desk.goto("/clients");
    await listed(desk).toEqual(["Hill Farm", "Made-up Farm"]);

    const page = await open(
      await newPerson(service, lab, "admin", { clientId: lab.client.id }),
      "/orders/new",
    );
    await button(page, "From a spreadsheet").click();
    await choose(page, "Name,Type,Tests\nMint,Gummy,Potency\nLemon,,Potency\n");
    await page.getByText("row 3: The type is missing.").waitFor();
    await page.getByText("For rows with no type or tests").click();
    await page.getByRole("dialog").getByLabel("Type", { exact: true }).selectOption("4");
    await confirm(page, "Use 2 samples");
    await closed(page);
    await button(page, "Place order").click();
    await page.getByRole("link", { name: "Lemon" }).click();
    await page.getByRole("heading", { name: "Lemon" }).waitFor();
    await button(page, "Edit").click();
    await page.getByLabel("Batch", { exact: true }).fill("B2");
    await confirm(page, "Save");
    await closed(page);
    await page.getByRole("link", { name: /^Order \d/ }).click();
    await button(page, "Cancel order").click();
    await confirm(page, "Cancel order");
    await page.getByText("Order canceled").waitFor();
    expect((await lab.ok.get("/v0/labs/samples")).samples).toMatchObject([
      { name: "Lemon", type_id: 4, batch_id: "B2", order_status_id: 0, tests: [{ test_type_id: 1 }] },
      { name: "Mint", type_id: 31 },
    ]);
  });

  test("a long spreadsheet is asked about its hidden row, and warned of a used tag far down", async () => {
    const lab = await service.newLab();
    const holder = await lab.newSample({ regulator_sample_id: "TAG60" });
    const page = await open(
      await newPerson(service, lab, "admin", { clientId: lab.client.id }),
      "/orders/new",
    );
    await button(page, "From a spreadsheet").click();
    const rows = Array.from({ length: 61 }, (_, index) => ["Mint", "Gummy", `tag${index}`]);
    await choose(page, workbook({ name: "List", rows: [["Name", "Type", "Tag"], ...rows], hiddenRows: [2] }));
    await page.getByLabel("Hidden rows and columns").selectOption("skip");
    await confirm(page, "Use 60 samples");
    await closed(page);
    await button(page, "Place order").click();
    await page.getByText(`Sample 60: Sample ${holder} has the regulator's id tag60 too.`).waitFor();
    expect((await lab.ok.get("/v0/labs/orders")).orders).toHaveLength(1);
  });

  test.skipIf(!hasPoppler)(
    "a label keeps its batch and tests under a long name, and its bars read as the id",
    async () => {
      const lab = await service.newLab();
      const test_package_ids = [
        await newPackage(lab, "Everything", "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16"),
      ];
      const sample = {
        name: "A very long name ".repeat(14),
        batch_id: "1A4FF0100000022000000517",
        test_package_ids,
      };
      const ids = [await lab.newSample(sample), await lab.newSample(sample)].toReversed();
      const page = await open(await newPerson(service, lab, "viewer"));
      await page.getByLabel("Select all").check();
      await page.getByRole("link", { name: "Print labels" }).click();

      for (const code of ["qr", "bars"]) {
        await page.getByLabel("Code", { exact: true }).selectOption(code);
        await page.locator(`[data-code=${code}]`).first().waitFor();
        await settled(page);
        const pdf = await page.pdf({ preferCSSPageSize: true });
        const labels = pdfPages(pdf).map((text) => text.replace(/\s/g, ""));
        expect(labels).toEqual(
          ids.map((id) => expect.stringMatching(`^${id}.*${sample.batch_id}CAN.*ALKFM`)),
        );
        if (code === "bars") expect(scanBarcode(pdf)).toBe(ids[0]);
      }
    },
  );
});
