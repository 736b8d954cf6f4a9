import { describe, expect, test } from "vitest";
import { expectAccessible, PHONE, useConsole } from "../support/browser.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson, newSigner, PASSWORD } from "../support/people.ts";

describe.skipIf(!CHROMIUM)("a batch in the console", () => {
  const { service, open } = useConsole();

  test("from a new method, through a failed control, to approved samples", { timeout: 300_000 }, async () => {
    const lab = await service.newLab();
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", { name: "Metals", test_type_ids: 7 });
    const samples = ["<u id=injected>Kush</u>", "Haze"].map((name) => ({
      name,
      test_package_ids: [test_package.id],
    }));
    const ids = (await lab.newOrder(samples, { status_id: 3 })).samples.map(({ id }) => id);
    await lab.ok.post("/v0/labs/instruments", { name: "ICP-MS 1", valid_until: "2999-01-01" });

    const page = await open(await newPerson(service, lab, "admin"), "/settings/methods");
    const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
    await press("New method");
    await page.getByLabel("Name").fill("Metals by ICP-MS");
    await page.getByLabel("Test", { exact: true }).selectOption("Heavy Metals");
    await press("Add method");
    await page.getByLabel("Add a rule").selectOption("Blank");
    await page.getByLabel("Add a rule").selectOption("LCS");
    await page.getByLabel("Lowest recovery").fill("70");
    await page.getByLabel("Highest recovery").fill("130");
    await page.getByLabel("Amount added").fill("0.5");
    await page.getByLabel("Unit of LODs").selectOption("ppm");
    await page.getByLabel("Add a compound").selectOption("Lead");
    await page.getByLabel("Lead: LOQ").fill("0.03");
    await press("Save");
    await page.getByText("Version 2").waitFor();
    await expectAccessible(page);

    await page.goto("/backlog");
    await page.getByLabel("Select all").check();
    await page.getByRole("link", { name: "Make a batch" }).click();
    await page.getByLabel("Instrument").selectOption("ICP-MS 1");
    await expectAccessible(page);
    await press("Make batch");
    await page.getByText("Waiting for: Blank, LCS.").waitFor();

    const run = `Sample,Lead (ppm)\nBlank,ND\nLCS,0.3\n${ids.map((id) => `${id},0.1\n`).join("")}`;
    await page
      .getByLabel("File of results")
      .setInputFiles({ name: "run.csv", mimeType: "text/csv", buffer: Buffer.from(run) });
    await page.getByText("LCS, Lead: recovery 60 % (must be 70 to 130 %).").waitFor();
    await expectAccessible(page);
    await press("Import 2 samples and 2 controls");
    await page.getByText("Its results cannot be published").waitFor();
    await page.getByRole("link", { name: "run.csv" }).waitFor();

    await press("Enter a control");
    await page.getByLabel("Control", { exact: true }).selectOption("LCS");
    await page.getByLabel("Why was it run again?").fill("Air in the line");
    await page.getByLabel("Lead: Result").fill("0.34");
    await expectAccessible(page);
    await press("Record control");
    await page.getByText("LCS, Lead: recovery 68 %").waitFor();
    await expectAccessible(page);
    const address = new URL(page.url()).pathname;

    const reviewer = await open(await newSigner(service, lab), address, PHONE);
    await reviewer.getByRole("button", { name: "Accept…" }).click();
    await reviewer.getByLabel("Why can the results be trusted?").fill("Far below the limit");
    await reviewer.getByRole("button", { name: "Accept batch" }).click();
    await reviewer.getByLabel("Select all").check();
    await reviewer.getByRole("button", { name: "Approve", exact: true }).click();
    await reviewer.getByText("Approve Heavy Metals of 2 samples?").waitFor();
    await reviewer.getByLabel("Your password").fill(PASSWORD);
    await reviewer.getByRole("button", { name: "Sign and approve" }).click();
    await reviewer.getByRole("dialog").waitFor({ state: "detached" });
    await expectAccessible(reviewer);
    for (const id of ids) {
      const { tests, lab_data_draft } = await lab.read(id);
      expect(tests).toMatchObject([{ state: "approved" }]);
      expect(lab_data_draft.categories.metals.compounds).toMatchObject([
        { qualifiers: "QC accepted: Far below the limit" },
      ]);
    }

    await page.getByRole("link", { name: "Bench sheet" }).click();
    await page.getByRole("cell", { name: /LCS-\d+/ }).waitFor();
    expect(await page.locator("#injected").count()).toBe(0);
    await expectAccessible(page);

    await page.goto("/batches/charts");
    await press("Set the limits");
    await page.getByLabel("Mean").fill("100");
    await page.getByLabel("Standard deviation").fill("12");
    await press("Save");
    await page.getByRole("table", { name: "Points that complete" }).getByText("2-2s").waitFor();
    await expectAccessible(page);
  });
});
