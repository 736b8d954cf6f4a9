import { readFile } from "node:fs/promises";
import { parse } from "csv-parse/sync";
import type { Locator, Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { PHONE, scan, useConsole } from "../support/browser.ts";
import { CHROMIUM } from "../support/machine.ts";
import { hasPoppler, pdfText } from "../support/pdf.ts";
import { newPerson } from "../support/people.ts";

const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });

async function download(page: Page, control: Locator) {
  const [saved] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return { name: saved.suggestedFilename(), bytes: await readFile(await saved.path()) };
}

function potency(thca: string, units = "%") {
  const compounds = [
    { name: "thca", value: thca },
    { name: "d9_thc", value: "0" },
  ];
  return { cannabinoids: { info_fields: { input_units: "%", report_units: units }, compounds } };
}

describe.skipIf(!CHROMIUM)("a lab and its client", () => {
  const { service, open } = useConsole();

  test.skipIf(!hasPoppler)("a day from order to certificate", { timeout: 300_000 }, async () => {
    const lab = await service.newLab();
    await lab.ok.post("/v0/labs/testpackages", { name: "Potency", test_type_ids: "1" });

    // The front desk adds a client.
    const analyst = await open(await newPerson(service, lab, "analyst"), "/clients");
    await button(analyst, "New client").click();
    await field(analyst, "Name").fill("Made-up Orchard");
    await button(analyst, "Add client").click();
    await analyst.waitForURL(/clients\/\d+$/);
    const clientId = Number(analyst.url().split("/").at(-1));

    // The client orders from a phone.
    const client = await open(await newPerson(service, lab, "admin", { clientId }), "/", PHONE);
    await link(client, "New order").click();
    await field(client, "Name").fill("Autumn harvest");
    await field(client, "Type").selectOption("Flower - Cured");
    await field(client, "Batch").fill("AH-7");
    await field(client, "Potency").check();
    await button(client, "Place order").click();
    await link(client, "Autumn harvest").click();
    await client.getByText("No results yet").waitFor();
    const id = client.url().split("/").at(-1) ?? "";

    // The jar arrives and is scanned.
    await scan(analyst, id);
    await button(analyst, "Receive sample").click();
    await button(analyst.getByRole("dialog"), "Receive").click();
    await analyst.getByRole("dialog").waitFor({ state: "detached" });

    await analyst.getByRole("navigation", { name: "Sample" }).getByText("Enter results").click();
    await field(analyst, "THCA result").fill("21.345");
    await field(analyst, "Δ9-THC result").fill("0.5");
    await button(analyst, "Save draft").click();
    await analyst.getByText("Draft saved").waitFor();

    await client.reload();
    await client.getByText("In progress", { exact: true }).waitFor();
    await client.getByText("No results yet").waitFor();

    const reviewer = await open(await newPerson(service, lab, "reviewer"), "/samples?queue=awaiting_review");
    await link(reviewer, "Autumn harvest").click();
    await reviewer.getByRole("navigation", { name: "Sample" }).getByText("Review").click();
    await button(reviewer, "Publish").click();
    await button(reviewer, "Publish now").click();
    await reviewer.getByText("Published version 1").waitFor();
    await link(reviewer, "History").click();
    await reviewer
      .locator(".timeline li", { hasText: "Sample published" })
      .getByText("Test reviewer")
      .waitFor();

    // 0.5 + 0.877 × 21.345 = 19.219565
    await client.reload();
    expect(await client.locator(".headlines > div").first().textContent()).toBe("Total THC19.22 %");
    expect(await client.locator(".bars li").allTextContents()).toEqual(["THCA21.35 %", "Δ9-THC0.50 %"]);

    const certificate = await download(client, link(client, "Download certificate"));
    expect(certificate.name).toBe(`${id}-v1.pdf`);
    for (const text of ["Made-up Orchard", "Autumn harvest", "AH-7", "21.35", "19.22"]) {
      expect(pdfText(certificate.bytes)).toContain(text);
    }

    await client.getByRole("navigation", { name: "Breadcrumb" }).getByText("Samples").click();
    const csv = await download(client, button(client, "Export results"));
    expect(csv.name).toMatch(/\.csv$/);
    expect(parse(csv.bytes, { bom: true })).toContainEqual(expect.arrayContaining([id, "thca", "21.35"]));
  });

  test("a trend keeps to one product and one unit, in order of production", async () => {
    const lab = await service.newLab();
    for (const [batch_id, production_date, results, strain_name] of [
      ["B-2", "2025-02-01", potency("20"), "Made-up Kush"],
      ["B-1", "2025-01-01", potency("10"), "Made-up Kush"],
      ["B-3", "2025-03-01", potency("15", "mg/g"), "Made-up Kush"],
      ["X-1", "2025-01-15", potency("30"), "Other"],
    ] as const) {
      await lab.submit(await lab.newSample({ batch_id, production_date, strain_name }), results, {
        publish_data: true,
      });
    }
    await lab.submit(await lab.newSample({ batch_id: "Draft", strain_name: "Made-up Kush" }), potency("25"));

    const page = await open(await newPerson(service, lab, "viewer", { clientId: lab.client.id }), "/trends");
    const figures = page.locator('.chart [aria-label="text"] text');
    const dots = () => expect.poll(() => figures.allTextContents(), { timeout: 30_000 });
    await dots().toEqual(["8.77", "17.54"]);
    await field(page, "Product").selectOption("All products");
    await dots().toEqual(["8.77", "26.31", "17.54"]);
    await field(page, "Measure").selectOption("Total THC (mg/g)");
    await dots().toEqual(["131.55"]);
  });

  test("a long assay folds away only what was not detected and is not in doubt", async () => {
    const lab = await service.newLab();
    const { compounds: known } = await lab.ok.get("/v0/compounds");
    const [found, doubtful, ...clean] = known
      .filter((compound: any) => compound.category === "pesticides" && !compound.is_synonym)
      .slice(10, 35);
    const compounds = [
      { name: found.name, value: "0.9", limit: "0.2" },
      { name: doubtful.name, finding: "not_detected", lod: "0.5", limit: "0.2" },
      ...clean.map(({ name }: any) => ({ name, finding: "not_detected", limit: "0.2" })),
    ];
    const id = await lab.newSample();
    const info_fields = { input_units: "ppm", report_units: "ppm", status: 1 };
    await lab.submit(id, { pesticides: { info_fields, compounds } }, { publish_data: true });

    const page = await open(
      await newPerson(service, lab, "viewer", { clientId: lab.client.id }),
      `/samples/${id}`,
    );
    const row = (name: string) =>
      page.getByRole("row").filter({ has: page.getByText(name, { exact: true }) });
    await row(found.display_name).getByText("Fail").waitFor();
    await page.getByRole("row").getByText("Undecided", { exact: true }).waitFor();
    // The lab declared a pass over the failure, which the summary must not hide.
    await page.locator(".assay-verdicts").getByText("Fail", { exact: true }).waitFor();
    expect(await row(clean[0].display_name).count()).toBe(0);
    await button(page, "Show 23 not detected").click();
    await row(clean[0].display_name).getByText("Pass").waitFor();
  });
});
