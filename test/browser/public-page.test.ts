import { AxeBuilder } from "@axe-core/playwright";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { FULL_PANEL, GUMMY, metals } from "../support/certificate-cases.ts";
import { CHROMIUM } from "../support/machine.ts";
import { download } from "../support/pdf.ts";
import { useService } from "../support/service.ts";

describe.skipIf(!CHROMIUM)("the public page on a phone (needs Chromium)", () => {
  const service = useService();
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
  });
  afterAll(() => browser?.close());

  async function open(url: string, javaScriptEnabled: boolean) {
    const context = await browser.newContext({ viewport: { width: 360, height: 740 }, javaScriptEnabled });
    onTestFinished(() => context.close());
    const page = await context.newPage();
    await page.goto(url);
    return page;
  }

  async function publish(...submissions: object[]) {
    const lab = await service.newLab({ accent_color: "#ffd400" });
    const id = await lab.newSample({ name: "W".repeat(80) });
    const urls: string[] = [];
    for (const categories of submissions) {
      await lab.submit(id, categories, { publish_data: true });
      urls.push((await lab.read(id)).public_url);
    }
    return urls;
  }

  test("shows a failure at once, and a long panel at a tap, without JavaScript", async () => {
    const [url = ""] = await publish({ ...FULL_PANEL, metals: metals("812") });
    const page = await open(url, false);
    expect(await page.getByRole("row", { name: "Lead 812 500 Fail" }).isVisible()).toBe(true);
    expect(await page.getByText("Bifenazate").isVisible()).toBe(false);
    await page.locator("summary", { hasText: "Pesticides" }).click();
    expect(await page.getByText("Bifenazate").isVisible()).toBe(true);
  });

  test("keeps every figure and verdict of a wide table in sight", async () => {
    const { info_fields, compounds } = GUMMY.cannabinoids;
    const [url = ""] = await publish({
      cannabinoids: { compounds, info_fields: { ...info_fields, servings_per_container: "12" } },
    });
    const page = await open(url, true);
    const hidden = await page
      .locator(".table")
      .evaluateAll((tables) => tables.map((table) => table.scrollWidth - table.clientWidth));
    expect(hidden).toEqual([0, 0, 0]);
  });

  test("tells the lab's own PDF from one that differs by a byte, and sends neither", async () => {
    const [url = ""] = await publish({ metals: metals("812") });
    const buffer = await download(`${url}/coa.pdf`);
    const page = await open(url, true);
    await page.getByRole("link", { name: "Check a PDF" }).click();
    const methods: string[] = [];
    page.on("request", (request) => methods.push(request.method()));
    const choose = (buffer: Buffer) =>
      page.getByLabel("Certificate").setInputFiles({ name: "coa.pdf", mimeType: "application/pdf", buffer });

    await choose(buffer);
    await page.getByText("genuine and current").waitFor();
    expect(await page.getByRole("link", { name: "Open its page" }).getAttribute("href")).toBe(url);
    await choose(Buffer.concat([buffer, Buffer.from(" ")]));
    await page.getByText("cannot be confirmed").waitFor();
    expect(await page.getByText("genuine").count()).toBe(0);
    expect(methods).toEqual(["GET", "GET"]);
  });

  test("is styled under its own policy, fits the screen, and breaks no accessibility rule", async () => {
    const urls = await publish(FULL_PANEL, { ...GUMMY, metals: metals("812") });
    for (const url of [...urls, `${service.url}/c/unknown`, `${service.url}/verify`]) {
      const page = await open(url, true);
      expect(await page.evaluate("getComputedStyle(document.documentElement).borderTopWidth")).toBe("6px");
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
      expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    }
  });
});
