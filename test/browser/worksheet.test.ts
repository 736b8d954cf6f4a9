import { describe, expect, test } from "vitest";
import { expectAccessible, PHONE, useConsole } from "../support/browser.ts";
import { TEN_SERVINGS } from "../support/gummy.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";
import { newBatch, newMethod } from "../support/quality.ts";
import { rowIn } from "../support/results.ts";

describe.skipIf(!CHROMIUM)("the bench in the console", { timeout: 300_000 }, () => {
  const { service, open } = useConsole();

  async function bench(method: object) {
    const lab = await service.newLab();
    const { samples } = await lab.newOrder([{ name: "<u id=injected>Kush</u>" }, { name: "Haze" }], {
      status_id: 3,
    });
    const ids: string[] = samples.map(({ id }) => id);
    const batch = await newBatch(lab, await newMethod(lab, { rules: [], ...method }), ids);
    const drafted = async (id: string, name: string) =>
      rowIn((await lab.read(id)).lab_data_draft, name).value;
    return { ids, drafted, analyst: await newPerson(service, lab, "analyst"), path: `/batches/${batch.id}` };
  }

  test("moisture from a balance and a paste, kept over a reload, and corrected", async () => {
    const preparation = { mass_g: "2", volume_ml: "1", dilution: "1" };
    const { ids, drafted, analyst, path } = await bench({ test_type_id: 10, preparation });
    const page = await open(analyst, path);
    await page.getByRole("link", { name: "Worksheet" }).click();
    const cell = (row: number, title: string) => page.getByLabel(`${ids[row]}: ${title} (g)`);
    const press = (name: string) => page.getByRole("button", { name, exact: true }).click();

    await cell(0, "Pan").focus();
    await page.keyboard.type("US,+0001.507  g\n");
    await page.getByText("The balance had not settled.").waitFor();
    await page.keyboard.type("ST,+0001.512  g\n");
    await page.keyboard.type("1.5");
    expect([await cell(0, "Pan").inputValue(), await cell(1, "Pan").inputValue()]).toEqual(["1.512", "1.5"]);
    await cell(0, "Wet with pan").evaluate((input) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", "3.512\t3.6\n2.5\t2.4\n");
      input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    });
    await page.getByText("The dry weight is above the wet one.").waitFor();
    await page.reload();
    await page.getByText("1 g is far from the method's 2 g.").waitFor();
    expect(await page.getByRole("button", { name: "Save" }).isDisabled()).toBe(true);
    await expectAccessible(page);

    await cell(0, "Dry with pan").fill("3.277");
    await press("Save");
    await press("Save worksheet");
    await page.getByText("Nothing unsaved").waitFor();
    expect([await drafted(ids[0], "percent_moisture"), await drafted(ids[1], "percent_moisture")]).toEqual([
      "11.75",
      "10",
    ]);

    await cell(0, "Dry with pan").fill("3.112");
    await page.keyboard.press("Control+s");
    await page.getByLabel("Reason").fill("Misread the balance");
    await press("Save worksheet");
    await page.getByText("Nothing unsaved").waitFor();
    expect(await drafted(ids[0], "percent_moisture")).toBe("20");
    expect(await page.locator("#injected").count()).toBe(0);
    await page.goto(`${path}/bench-sheet`);
    await page.getByRole("cell", { name: "3.112" }).waitFor();
    await page.goto(`/samples/${ids[0]}/history`);
    await page.getByText("Readings corrected in a worksheet").waitFor();
  });

  test("plates on a phone, for a compound that the method does not list", async () => {
    const { ids, drafted, analyst, path } = await bench({ test_type_id: 4 });
    const page = await open(analyst, `${path}/worksheet`, PHONE);
    await page.getByLabel("Add rows for").selectOption("Total Coliforms");
    for (const [title, text] of Object.entries({
      "Colonies 1": "42",
      "Volume 1 (mL)": "0.1",
      "Dilution 1": "1:10",
    }))
      await page.getByLabel(`${ids[0]}, Total Coliforms: ${title}`).fill(text);
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("Nothing unsaved").waitFor();
    expect(await drafted(ids[0], "coliforms")).toBe("4200");
    await expectAccessible(page);
  });

  test("a sample's weight and label claims are entered with its details", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample(TEN_SERVINGS);
    const page = await open(await newPerson(service, lab, "admin"), `/samples/${id}`);
    async function edit(change: () => Promise<void>) {
      await page.getByRole("button", { name: /^Edit/ }).click();
      await page.getByText("Weights and label").click();
      await change();
      await page.getByRole("button", { name: "Save", exact: true }).click();
      await page.getByRole("dialog").waitFor({ state: "detached" });
    }

    await edit(async () => {
      await page.getByLabel("Unit weight (g)").fill("4.01");
      await page.getByLabel("Add a claim").selectOption("Total THC");
      await page.getByLabel("Total THC: claim").fill("10");
      await page.getByLabel("Total THC: tolerance").fill("10");
      await expectAccessible(page);
    });
    await page.getByText("Total THC 10 mg/serving ± 10 %").first().waitFor();
    await edit(() => page.getByRole("button", { name: "Remove the claim for Total THC" }).click());
    expect(await lab.read(id)).toMatchObject({ unit_weight: "4.01", label_claims: null });
  });
});
