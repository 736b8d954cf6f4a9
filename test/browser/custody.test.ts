import { describe, expect, test } from "vitest";
import { expectAccessible, settled, useConsole } from "../support/browser.ts";
import { lead } from "../support/lab.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";
import { press } from "../support/settings-pages.ts";

describe.skipIf(!CHROMIUM)("a lab's own records", () => {
  const { service, open } = useConsole();

  test("files are private unless shared, samples are moved and disposed of together, and a record downloads", async () => {
    const lab = await service.newLab();
    await lab.ok.patch("/v0/labs/lab", { retention_days: 0 });
    await lab.ok.post("/v0/labs/instruments", { name: "ICP-MS" });
    const order = await lab.newOrder(Array(2).fill({ date_received: "2026-03-01" }), { status_id: 3 });
    const { id } = order.samples[0];
    await lab.submit(id, lead(1), { publish_data: true });
    const page = await open(await newPerson(service, lab, "admin"), `/orders/${order.id}`);
    async function upload(label: string, name: string) {
      await page.getByLabel(label).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(name) });
      await page.getByRole("link", { name }).waitFor();
    }

    await page.getByLabel("Who may see a new file").selectOption("The lab and the client");
    await upload("Add documents", "manifest.txt");
    await upload("Add documents", "corrective-action.txt");
    const seen = await lab.client.ok.get(`/v0/clients/order/${order.id}`);
    expect(seen.order.documents).toMatchObject([{ filename: "manifest.txt" }]);

    await page.getByLabel("Select all").check();
    await press(page, "Move");
    await page.getByLabel("To", { exact: true }).fill("Freezer 2");
    await page.getByLabel("When").fill("2026-03-02T10:00");
    await press(page, "Move");
    await page.getByRole("dialog").waitFor({ state: "detached" });

    await page.goto("/samples?queue=to_dispose");
    await page.getByLabel("Kept in").fill("freezer 2");
    await page.keyboard.press("Enter");
    await page.waitForURL(/location=/);
    await page.getByRole("cell", { name: "Freezer 2" }).waitFor();
    await settled(page);
    await expectAccessible(page);
    await page.getByLabel("Select all").check();
    await press(page, "Dispose of");
    await press(page, "Record");
    await page.getByText("No sample in this queue matches").waitFor();

    await page.goto(`/samples/${id}/custody`);
    await page.getByText("Test admin, recorded").waitFor();
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Whole record")]);
    expect(download.suggestedFilename()).toBe(`record-${id}.zip`);

    await page.goto("/settings/equipment");
    await press(page, "Files");
    await upload("Attach files", "calibration.txt");
  });
});
