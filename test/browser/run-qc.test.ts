import { describe, expect, test } from "vitest";
import { expectAccessible, useConsole } from "../support/browser.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";
import { metals, newBatch, newMethod } from "../support/quality.ts";

describe.skipIf(!CHROMIUM)("a run's QC in the console", () => {
  const { service, open } = useConsole();

  test("from a failed CCV, through its chart, to the recall of its lot", { timeout: 300_000 }, async () => {
    const lab = await service.newLab();
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", { name: "Metals", test_type_ids: 7 });
    const sample = () => lab.newSample({ test_package_ids: [test_package.id] });
    const [a, b] = [await sample(), await sample()];
    const { lot } = await lab.ok.post("/v0/labs/lots", { name: "Mix" });
    const rules = [{ kind: "ccv", low: "70", high: "130", expected: "0.5", every: 10 }];
    const method = await newMethod(lab, { units: "ppm", rules });
    const batch = await newBatch(lab, method, [a, b], { lot_ids: lot.id, analyst: "Cy" });

    const page = await open(await newPerson(service, lab, "admin"), `/settings/methods/${method}`);
    const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
    const drop = (...rows: string[]) =>
      page.getByLabel("File of results").setInputFiles({
        name: "run.csv",
        mimeType: "text/csv",
        buffer: Buffer.from(["Sample,Lead (ppm)", ...rows].join("\n")),
      });
    await press("Add an analyst");
    await page.getByLabel("Analyst 1", { exact: true }).fill("Ana Ruiz");
    await press("Save");
    await page.getByText("Saved").waitFor();
    await expectAccessible(page);

    await page.goto(`/batches/${batch.id}`);
    await page.getByText("Cy was not authorized").waitFor();
    await drop("CCV-1,0.5", `${a},0.1`, "CCV-2,0.2", "CCV-3,0.21", `${b},0.1`);
    await press("Import 2 samples and 3 controls");
    await page.getByText("Its results cannot be published").waitFor();
    await press("Choose its rerun…");
    await page.getByLabel("Rerun", { exact: true }).selectOption({ index: 1 });
    await page.getByLabel("Why was it run again?").fill("Bubble");
    await press("Save");
    await page.getByRole("dialog").waitFor({ state: "detached" });

    await drop("CCV-4,0.49");
    await page.getByLabel("CCV 2, run 2 (CCV-3), failed").check();
    await page.getByLabel("Why were these controls run again?").fill("New vial");
    await press("Read as reruns");
    await page.getByRole("columnheader", { name: "CCV 2, run 3" }).waitFor();
    await expectAccessible(page);
    await page.getByRole("button", { name: /^Import/ }).click();
    await page.getByText("Reason: New vial").waitFor();
    await page.getByText(`${b} has no good CCV after it.`).first().waitFor();
    await expectAccessible(page);

    await page.goto(`/batches/charts?method=${method}&compound=lead`);
    await page.getByText("Show the figures").click();
    await page.getByRole("button", { name: "Leave out…" }).nth(1).click();
    await page.getByLabel("Why?").fill("Mistyped");
    await press("Leave it out");
    await page.getByRole("table", { name: "Left out" }).getByText("Mistyped").waitFor();
    await expectAccessible(page);

    await page.goto("/settings/equipment");
    await press("Batches");
    await page.getByLabel("What went wrong?").fill("Recalled");
    await expectAccessible(page);
    await press("Invalidate 1 batch");
    await page.waitForURL(/backlog/);
    expect((await lab.read(a)).tests).toMatchObject([{ state: "waiting" }]);
  });

  test("a bad lot's samples are rerun and reissued together", { timeout: 300_000 }, async () => {
    const lab = await service.newLab();
    const ids = [await lab.newSample(), await lab.newSample()];
    const { lot } = await lab.ok.post("/v0/labs/lots", { name: "Mix" });
    const method = await newMethod(lab, { rules: [] });
    const first = await newBatch(lab, method, ids, { lot_ids: lot.id });
    for (const id of ids) await lab.submit(id, metals({ lead: "0.1" }), { publish_data: true });
    await lab.ok.post(`/v0/labs/lot/${lot.id}/invalidate`, { reason: "Recalled" });

    const page = await open(await newPerson(service, lab, "reviewer"), `/batches/${first.id}`);
    await page.getByLabel("Select all").check();
    await page.getByRole("link", { name: "Rerun in a new batch" }).click();
    await page.getByLabel("Analyst").waitFor();
    await page.getByRole("button", { name: "Make batch" }).click();
    await page.waitForURL(/batches\/\d+/);
    const rows = ["Sample,Lead (ppm)", `${ids[0]},0.1`, `${ids[1]},0.6`];
    await page
      .getByLabel("File of results")
      .setInputFiles({ name: "rerun.csv", mimeType: "text/csv", buffer: Buffer.from(rows.join("\n")) });
    await page.getByRole("button", { name: "Import 2 samples" }).click();
    await page.getByText("Imported 2 drafts").waitFor();
    await page.getByLabel("Select all").check();
    await page.getByRole("button", { name: "Publish" }).click();
    await page.getByLabel("Why is a new version issued?").fill("Rerun with a good standard");
    await page.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect(await Promise.all(ids.map((id) => lab.read(id)))).toMatchObject([
      { needs_reissue: false, lab_data: { status: 1 } },
      { needs_reissue: false, lab_data: { status: 2 } },
    ]);
  });
});
