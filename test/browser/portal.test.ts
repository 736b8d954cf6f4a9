import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { expectAccessible, PHONE, useConsole } from "../support/browser.ts";
import { BATCH, filingLab } from "../support/filing.ts";
import { lead } from "../support/lab.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";
import { png, sending } from "../support/uploads.ts";
import { LOOPBACK } from "../support/webhooks.ts";

async function saved(page: Page, name: string) {
  const pressed = page.getByRole("button", { name }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), pressed]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

describe.skipIf(!CHROMIUM)("the portal", () => {
  const { service, open } = useConsole({ outboundAllow: LOOPBACK });

  test("carries the lab's logo and color, says what is to come, and gives a filtered list's files", async () => {
    const lab = await service.newLab({ accent_color: "#ffcc00" });
    await lab.ok.post("/v0/labs/lab/logo", {}, sending(png(30, 300, 90), "logo.png"));
    const offer = { name: "Both", test_type_ids: "1,7", turnaround_days: 5 };
    const test_package_ids = [(await lab.ok.post("/v0/labs/testpackages", offer)).test_package.id];
    const id = await lab.newSample({ name: "Lemon", test_package_ids, date_received: "2026-03-02" });
    await lab.submit(id, lead(900));
    await lab.ok.post(`/v0/labs/sample/${id}/publish`, { categories: "metals" });
    await lab.newSample({ name: "Mint", type_id: 4 });

    const signIn = await open(null, "/sign-in");
    const person = await newPerson(service, lab, "admin", { clientId: lab.client.id });
    const page = await open(person, "/samples");
    const phone = await open(person, "/samples?verdict=failed", { ...PHONE, colorScheme: "dark" });
    for (const [each, color] of [
      [signIn, "rgb(126, 100, 0)"],
      [page, "rgb(126, 100, 0)"],
      [phone, "rgb(255, 204, 0)"],
    ] as const) {
      await expect.poll(() => each.locator("img.logo").evaluate((img: any) => img.naturalWidth)).toBe(300);
      await expectAccessible(each);
      const button = each.locator(".button.primary");
      expect(await button.evaluate((element) => getComputedStyle(element).backgroundColor)).toBe(color);
    }

    await page.getByRole("row", { name: /Lemon.*Pending: Cannabinoids.*Expected Mar 9, 2026/ }).waitFor();
    await page.getByRole("button", { name: "Filters" }).click();
    await page.getByLabel("Received to").pressSequentially("03022026");
    await page.getByRole("link", { name: "Mint" }).waitFor({ state: "detached" });
    const zip = await saved(page, "Download certificates");
    expect(zip.name).toMatch(/^certificates-[\d-]{10}\.zip$/);
    expect(zip.text).toContain(`Lemon ${id}-v1.pdf`);
    await page.getByLabel("Sample type").selectOption("Trim");
    await page.getByText("No sample matches").waitFor();
    await page.getByRole("button", { name: "Clear filters" }).click();
    await page.getByRole("link", { name: "Lemon" }).click();
    await page.getByRole("row", { name: "Heavy Metals Out" }).waitFor();
  });

  test("a lab's export of its Failed queue says so", async () => {
    const lab = await service.newLab();
    await lab.submit(await lab.newSample(), lead(900));
    const page = await open(await newPerson(service, lab, "admin"), "/samples?queue=failed&type_id=1");
    await page.getByText("Draft: Fail").waitFor();
    expect(await saved(page, "Export list")).toEqual({
      name: expect.stringMatching(/^samples-failed-[\d-]{10}\.csv$/),
      text: expect.stringContaining(",Draft: Fail,"),
    });
  });

  test("on a phone, Filing and Manifests keep every column in view", async () => {
    const { lab, metrc, published } = await filingLab(service);
    const { id } = await published();
    metrc.ship([{ batches: [BATCH], ShipmentPackageState: "Accepted" }]);
    await lab.ok.post("/v0/labs/metrc/manifests/poll");
    const page = await open(await newPerson(service, lab, "admin"), "/filing", PHONE);
    async function expectInView(name: string) {
      const table = page.getByRole("table", { name });
      const hidden = await table.evaluate(
        ({ parentElement: frame }) => frame.scrollWidth - frame.clientWidth,
      );
      expect(hidden, name).toBe(0);
    }
    await expectInView("Unfiled samples");
    await page.goto(`/samples/${id}/filing`);
    await expectInView("Results as Metrc gets them");
    await page.goto("/manifests");
    await expectInView("Manifests");
    await page.getByRole("button", { name: "Make order" }).first().click();
    await expectInView("Packages");
    await expectAccessible(page);
  });
});
