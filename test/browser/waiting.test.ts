import type { Page, Route } from "playwright-core";
import { describe, expect, test } from "vitest";
import { fullPanel } from "../../src/demo/full-panel.ts";
import { settled, useConsole } from "../support/browser.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newSigner, PASSWORD } from "../support/people.ts";
import { newBatch, newMethod } from "../support/quality.ts";

const PESTICIDES = 5;

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).last();

/** The API's answers while `work` runs, as "GET /path" with their sizes. */
async function traffic(page: Page, work: () => Promise<unknown>) {
  const answers: Promise<{ call: string; bytes: number }>[] = [];
  page.on("response", (response) => {
    const call = `${response.request().method()} ${new URL(response.url()).pathname.replace("/v0/labs", "")}`;
    if (response.url().includes("/v0/"))
      answers.push(response.body().then(({ length }) => ({ call, bytes: length })));
  });
  await work();
  await settled(page);
  page.removeAllListeners("response");
  const all = await Promise.all(answers);
  return (pattern: RegExp) => all.filter(({ call }) => pattern.test(call));
}

describe.skipIf(!CHROMIUM)("what a person waits for", () => {
  const { service, open } = useConsole();

  async function scene(count: number, hasResults = true) {
    const lab = await service.newLab();
    const limits = [{ category: "metals", name: "lead", units: "ppm", limit: "0.5" }];
    const { limit_set } = await lab.ok.post("/v0/labs/limitsets", { name: "Lead", limits });
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
      name: "Panel",
      test_type_ids: [1, PESTICIDES, 7].join(),
      limit_set_ids: limit_set.id,
    });
    const samples = Array(count).fill({ test_package_ids: [test_package.id] });
    const ids: string[] = (await lab.newOrder(samples, { status_id: 3 })).samples.map(({ id }) => id);
    for (const id of hasResults ? ids : []) await lab.submit(id, fullPanel().categories);
    return { lab, ids, reviewer: await newSigner(service, lab) };
  }

  test("approving or publishing 20 samples takes one small request to show, and one to act", async () => {
    const { lab, reviewer } = await scene(20);
    const page = await open(reviewer, "/samples");
    for (const [action, submit] of [
      ["Approve", "Sign and approve"],
      ["Publish", "Publish"],
    ]) {
      await page.getByLabel("Select all").check();
      await settled(page);
      const calls = await traffic(page, async () => {
        await button(page, action).click();
        await page.getByRole("heading", { name: /20 samples\?/ }).waitFor();
        if (action === "Approve") await page.getByLabel("Your password").fill(PASSWORD);
        await page.getByRole("dialog").getByRole("button", { name: submit }).click();
        await page.getByRole("dialog").waitFor({ state: "detached" });
      });
      const own = calls(/^POST|\/sample\/|checks/);
      expect(own.map(({ call }) => call)).toEqual([
        "GET /samples/checks",
        `POST /samples/${action.toLowerCase()}`,
      ]);
      for (const { bytes } of own) expect(bytes).toBeLessThan(15_000);
    }
    const { samples } = await lab.ok.get("/v0/labs/samples");
    expect(samples.filter(({ status, approvals }) => status && approvals.length === 8)).toHaveLength(20);
  });

  test("the grid reads all that follows the sample at once, and a key renders one row", async () => {
    const { ids, reviewer } = await scene(1);
    const page = await open(reviewer, "/orders");
    await settled(page);
    // None of these is answered until all have been asked, so one that waits for another never loads.
    const together = /\/(revisions|revision\/1|testpackage\/\d+|test_results)(\?|$)/;
    const held: Route[] = [];
    await page.route(together, async (route) => {
      if (held.push(route) > 4) await route.continue();
      else if (held.length === 4) await Promise.all(held.map((each) => each.continue()));
    });
    const inputs = page.locator("tr[data-compound] input[data-column='0']");
    const calls = await traffic(page, async () => {
      await page.goto(`/samples/${ids[0]}/results?assay=pesticides`);
      await inputs.first().waitFor();
    });
    expect([calls(/\/sample\/[^/]+$/).length, calls(/^PATCH/).length]).toEqual([1, 1]);
    expect(await inputs.count()).toBe(66);

    // React gives an element new props whenever its component renders.
    const rowsRendered = () =>
      page.locator("tr[data-compound]").evaluateAll(
        (rows: any[]) =>
          rows.filter((row) => {
            const props = row[Object.keys(row).find((key) => key.startsWith("__reactProps")) as string];
            const isNew = props !== row.propsBefore;
            row.propsBefore = props;
            return isNew;
          }).length,
      );
    expect(await rowsRendered()).toBe(66);
    await inputs.nth(30).focus();
    await page.keyboard.type("0.001");
    await page.getByText("1 unsaved change").waitFor();
    await settled(page);
    expect(await rowsRendered()).toBe(1);

    // A further digit lays out its own cell, and not the table of some 2,000 boxes.
    await page.route(/test_results/, () => {});
    await page.keyboard.press("Backspace");
    const nextFrame = () =>
      page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
    await nextFrame();
    const chrome = page.context().browser();
    await chrome?.startTracing(page, { categories: ["devtools.timeline"] });
    await page.keyboard.type("2");
    await nextFrame();
    const { traceEvents } = JSON.parse(String(await chrome?.stopTracing()));
    const layouts = traceEvents.filter(({ name }: any) => name === "Layout");
    expect(layouts).not.toEqual([]);
    expect(layouts.filter(({ args }: any) => args.beginData.totalObjects >= 20)).toEqual([]);

    await page.setViewportSize({ width: 390, height: 800 });
    const isNameOnTop = await page.getByRole("rowheader", { name: "Abamectin" }).evaluate((name: any) => {
      name.scrollIntoView({ block: "center" });
      name.closest(".table-frame").scrollLeft = 150;
      const { x, y } = name.getBoundingClientRect();
      return name.contains(name.ownerDocument.elementFromPoint(x + 50, y + 20));
    });
    expect(isNameOnTop).toBe(true);
    await page.getByLabel("Abamectin LOD").focus();
    await page.keyboard.press("ArrowLeft");
    const name = await page.getByRole("rowheader", { name: "Abamectin" }).boundingBox();
    expect((await inputs.first().boundingBox())?.x).toBeGreaterThanOrEqual(
      Number(name?.x) + Number(name?.width),
    );
  });

  test("a run of 20 × 66 takes one request to preview and one to import, and waits for no list of compounds", async () => {
    const { lab, ids, reviewer } = await scene(20, false);
    const batch = await newBatch(lab, await newMethod(lab, { test_type_id: PESTICIDES, rules: [] }), ids);
    const names = fullPanel().categories.pesticides?.compounds.map(({ name }) => name) ?? [];
    const rows = [
      ["Sample", ...names.map((name) => `${name} (ppm)`)],
      ...ids.map((id) => [id, ...names.map(() => "ND")]),
    ];
    const page = await open(reviewer, "/orders");
    await page.route("**/v0/compounds", async (route) => {
      await button(page, "Import 20 samples").waitFor();
      await route.continue();
    });
    await page.goto(`/batches/${batch.id}`);
    await page.getByText("Drop a spreadsheet").waitFor();
    const calls = await traffic(page, async () => {
      const buffer = Buffer.from(rows.join("\n"));
      await page
        .getByLabel("File of results")
        .setInputFiles({ name: "run.csv", mimeType: "text/csv", buffer });
      await page.waitForResponse("**/v0/compounds");
      await button(page, "Import 20 samples").click();
      await page.getByText("Imported 20 drafts").waitFor();
    });
    expect([calls(/^POST/).length, calls(/\/sample\//).length]).toEqual([2, 0]);
    expect(await page.getByText("66 results").count()).toBe(20);
  });
});
