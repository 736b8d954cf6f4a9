import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { afterRestore } from "../../src/lab/recovery/after-restore.ts";
import { backUpToPlace } from "../../src/platform/backup/back-up-to-place.ts";
import { expectAccessible, PHONE, useConsole } from "../support/browser.ts";
import { lead } from "../support/lab.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";

describe.skipIf(!CHROMIUM)("recovery", () => {
  const { service, open } = useConsole({ backupTo: undefined });

  test("an admin sees the last backup, and confirms a restore only after going through its notice", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    await lab.submit(id, lead(12), { publish_data: true });
    const { public_url } = await lab.read(id);
    const place = join(service.options.data, "backups");
    const backup = await backUpToPlace(place, service.options);
    await afterRestore(service.services, { ...backup, key_lost: true }, false);

    const admin = await newPerson(service, lab, "admin");
    const page = await open(admin);
    await page.getByRole("link", { name: "See the backups" }).click();
    await page.getByText(place).waitFor();
    await expectAccessible(page);
    const scanned = await open(null, public_url, PHONE);
    await scanned.getByText("This record dates from").waitFor();

    await page.getByRole("button", { name: "See what to check" }).click();
    const dialog = page.getByRole("dialog");
    const confirm = dialog.getByRole("button", { name: "Confirm" });
    await dialog.getByText("Make a new key").first().waitFor();
    await confirm.click();
    // The browser refuses the form by moving the focus to the first box that is not ticked.
    await dialog.locator("input[type=checkbox]:invalid:focus").waitFor();
    expect((await admin.ok.get("/v0/labs/service")).restore).toHaveProperty("date_backed_up");
    await page.setViewportSize(PHONE.viewport);
    await expectAccessible(page);
    for (const box of await dialog.getByRole("checkbox").all()) await box.check();
    await confirm.click();
    await page.getByText("The records were restored").waitFor({ state: "detached" });
    await scanned.reload();
    expect(await scanned.locator("main").innerText()).toContain("current report");
  });
});
