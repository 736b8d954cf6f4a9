import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { expectAccessible, useConsole } from "../support/browser.ts";
import { historyTable, oldPdf } from "../support/history.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";

describe.skipIf(!CHROMIUM)("moving in", () => {
  const { service, open } = useConsole();

  test("an admin previews a table, settles a name, imports it, and withdraws a sample", async () => {
    const lab = await service.newLab();
    const page = await open(await newPerson(service, lab, "admin"), "/settings/history");
    const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
    const choose = (label: string, name: string, content: string | Uint8Array) =>
      page
        .getByLabel(label)
        .setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
    await choose("Certificates", "old.zip", zipSync({ "A-1.pdf": oldPdf("A-1") }));
    const table = historyTable(
      { id: "A-1" },
      { id: "A-1", result: "Lead,900,ppb,10,500", status: "Fail" },
      { id: "A-2", result: "Peak 7,1,%,," },
    );
    await choose("Spreadsheet", "old.csv", table);
    await page.getByText("1 of 2 samples can go in").waitFor();
    await expectAccessible(page);

    await page.getByLabel("“Peak 7” means").selectOption("cbn");
    await press("Use these names");
    await press("Import 2 samples");
    await page.getByText("Imported 2 samples").waitFor();

    const [{ id }] = (await lab.ok.get("/v0/labs/samples", { former_id: "A-1" })).samples;
    await page.goto(`/samples/${id}`);
    await page.getByText("Issued as A-1").waitFor();
    expect(await page.getByRole("link", { name: "Enter results" }).count()).toBe(0);
    await expectAccessible(page);
    await press("Withdraw");
    await page.getByLabel("Reason").fill("The wrong client");
    await press("Withdraw now");
    await page.getByText("The lab withdrew this sample's results").waitFor();
  });
});
