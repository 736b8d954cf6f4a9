import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { expectAccessible, useConsole } from "../support/browser.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

describe.skipIf(!CHROMIUM)("what the screen says", () => {
  const { service, open } = useConsole();

  test("a new lab is led to its first package, and warned of an empty one and a namesake", async () => {
    const lab = await service.newLab();
    const page = await open(await newPerson(service, lab, "admin"), "/orders/new");
    await page.getByRole("link", { name: "Settings, Test packages" }).click();
    await press(page, "New test package");
    await page.getByLabel("Name", { exact: true }).fill("Potency");
    await press(page, "Add test package");
    await page.getByText("This package has no tests").waitFor();
    await page.getByLabel("Cannabinoids").check();
    await press(page, "Add test package");
    await page.getByRole("dialog").waitFor({ state: "detached" });

    await press(page, "New test package");
    await page.getByLabel("Name", { exact: true }).fill(" potency");
    await page.getByLabel("Cannabinoids").check();
    await press(page, "Add test package");
    await page.getByText("Another test package is named “Potency”.").waitFor();
    await press(page, "Cancel");
    expect((await lab.ok.get("/v0/labs/testpackages")).test_packages).toHaveLength(1);

    await lab.ok.post("/v0/labs/limitsets", { name: "State", limits: "[]" });
    await page.getByRole("link", { name: "Limit sets" }).click();
    await press(page, "New limit set");
    await page.getByLabel("Name", { exact: true }).fill("state");
    await press(page, "Create limit set");
    await page.getByText("Another limit set is named “State”.").waitFor();

    await page.goto("/samples");
    const done = page.locator(".first-steps li", { has: page.getByLabel("Done") }).getByRole("link");
    await expect
      .poll(() => done.allTextContents(), { timeout: 30_000 })
      .toEqual(expect.arrayContaining(["Add your state's limits", "Make a test package", "Add a client"]));
    await expectAccessible(page);
  });

  test("the history names packages, and an order's comments are not overwritten unseen", async () => {
    const lab = await service.newLab();
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
      name: "Metals",
      test_type_ids: "7",
    });
    const { id, samples } = await lab.newOrder([{ test_package_ids: [test_package.id] }]);
    const page = await open(await newPerson(service, lab, "admin"), `/samples/${samples[0].id}/history`);
    await page.locator(".change", { hasText: "Test packages: Metals" }).waitFor({ state: "attached" });

    await page.goto(`/orders/${id}`);
    await press(page, "Edit");
    await page.getByLabel("Comments").fill("Paid");
    await lab.ok.patch(`/v0/labs/order/${id}`, { comments: "Rush" });
    await press(page, "Save");
    await page.getByText("They are now “Rush”").waitFor();
    await page.getByLabel("Comments").fill("Rush. Paid");
    await press(page, "Save");
    await page.getByText("Order saved").waitFor();
    expect((await lab.ok.get(`/v0/labs/order/${id}`)).order.comments).toBe("Rush. Paid");
  });

  test("a client sees a result above the range at the top of its trend, and that one was withdrawn", async () => {
    const lab = await service.newLab();
    const ids: string[] = [];
    for (const thca of [
      { value: "20" },
      { finding: "above_uloq", max: "40" },
      { value: "24" },
      { value: "22" },
    ]) {
      ids.push(await lab.newSample({ strain_name: "Blue Dream", batch_id: `B-${ids.length + 1}` }));
      const compounds = [{ name: "thca", ...thca }, { name: "d9_thc", value: "0" }, { name: "total_thc" }];
      const cannabinoids = { info_fields: { input_units: "%", report_units: "%" }, compounds };
      await lab.submit(ids.at(-1) as string, { cannabinoids }, { publish_data: true });
    }
    const page = await open(await newPerson(service, lab, "viewer", { clientId: lab.client.id }), "/trends");
    const heightOf = async (text: string) =>
      (await page.locator(".chart text", { hasText: text }).boundingBox())?.y as number;
    expect(await heightOf(">ULOQ")).toBeLessThan(await heightOf("21.05"));
    await expectAccessible(page);

    await lab.ok.post(`/v0/labs/sample/${ids[0]}/withdraw`, { reason: "Wrong jar" });
    await page.goto(`/samples/${ids[0]}`);
    await page.getByText("The lab withdrew this sample's results").waitFor();
    expect(await page.getByRole("main").textContent()).not.toMatch(
      /None has been published|No results yet|Wrong jar/,
    );
  });
});
