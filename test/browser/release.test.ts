import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { expectAccessible, useConsole } from "../support/browser.ts";
import { lead } from "../support/lab.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";
import { assay } from "../support/results.ts";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

describe.skipIf(!CHROMIUM)("holding and releasing", () => {
  const { service, open } = useConsole();

  test("a reviewer holds an order, publishes its potency, and releases that before the state has it", async () => {
    const lab = await service.newLab({ regulator: "ca" });
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
      name: "Panel",
      test_type_ids: "1,7",
    });
    const id = await lab.newSample({ test_package_ids: [test_package.id], regulator_sample_id: "TAG" });
    await lab.submit(id, { cannabinoids: assay("%", { thca: "21.3" }), ...lead(1) });
    const page = await open(await newPerson(service, lab, "reviewer"), `/orders/${id.split(".")[0]}`);
    await press(page, "Hold");
    await page.getByLabel("Reason").fill("A dispute");
    await page.getByLabel("Message").fill("Please call us.");
    await press(page, "Hold results");
    await page.getByText("Held because").waitFor();

    await page.goto(`/samples/${id}/review`);
    await press(page, "Publish some assays");
    await page.getByRole("dialog").getByLabel("Cannabinoids").check();
    await expectAccessible(page);
    await press(page, "Publish these");
    await page.getByText("It has not been filed with the state.", { exact: true }).waitFor();

    const client = await open(
      await newPerson(service, lab, "viewer", { clientId: lab.client.id }),
      `/samples/${id}`,
    );
    await client.getByText("Please call us.").waitFor();
    expect(await client.locator("main").innerText()).not.toMatch(/21\.3|dispute/);

    await page.getByRole("link", { name: "Open the order" }).click();
    await press(page, "Release");
    await press(page, "Release now");
    await page.getByText("Still held from the client: 1 sample").waitFor();
    await press(page, "Release");
    await page.getByLabel("Also release the 1 sample").check();
    await page.getByLabel("Why before the state?").fill("The state agreed");
    await expectAccessible(page);
    await press(page, "Release now");
    await page.getByText("Nothing is held.").waitFor();
    await client.reload();
    await client.getByText("Preliminary", { exact: true }).first().waitFor();
    await client.locator(".badge.neutral", { hasText: "Pending" }).waitFor();
  });

  test("a colleague's unseen hold is neither released nor replaced", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    const order = `/v0/labs/order/${id.split(".")[0]}`;
    const page = await open(await newPerson(service, lab, "reviewer"), `/orders/${id.split(".")[0]}`);
    await press(page, "Hold");
    await page.getByLabel("Reason").fill("A dispute");
    await lab.ok.post(`${order}/hold`, { reason: "No license" });
    await press(page, "Hold results");
    await page.getByRole("alert").getByText("No license").waitFor();
    await press(page, "Cancel");

    await lab.submit(id, lead(1), { publish_data: true });
    await press(page, "Release");
    await lab.ok.post(`${order}/hold`, { reason: "Jars mixed up" });
    await press(page, "Release now");
    await page.getByRole("alert").getByText("has changed since").waitFor();
    expect((await lab.read(id)).awaiting_release).toBe(true);
    await press(page, "Cancel");
    await page.getByText("Jars mixed up").waitFor();
  });

  test("a version that was published after the dialog opened is not released", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    await lab.ok.post(`/v0/labs/order/${id.split(".")[0]}/hold`, { reason: "A dispute" });
    await lab.submit(id, lead(1), { publish_data: true });
    const page = await open(await newPerson(service, lab, "reviewer"), `/orders/${id.split(".")[0]}`);
    await press(page, "Release");
    await lab.submit(id, lead(2), { publish_data: true });
    await press(page, "Release now");
    await page.getByRole("alert").getByText("has changed since").waitFor();
    expect((await lab.read(id)).awaiting_release).toBe(true);

    await press(page, "Cancel");
    await press(page, "Release");
    await press(page, "Release now");
    await page.getByText("Order released").waitFor();
  });

  test("pressing again after a lost answer does not turn unpaid into paid", async () => {
    const lab = await service.newLab();
    const { id } = await lab.newOrder([{}]);
    await lab.ok.patch(`/v0/labs/order/${id}`, { paid: true });
    const page = await open(await newPerson(service, lab, "reviewer"), `/orders/${id}`);
    await page.route(`**/v0/labs/order/${id}`, async (route) => {
      if (route.request().method() === "GET") return route.continue();
      await route.fetch();
      await route.abort("connectionreset");
    });
    await press(page, "Mark unpaid");
    const submit = page.getByRole("dialog").locator("[type=submit]");
    await submit.click();
    await page.getByText("it will not be done twice").waitFor();
    await page.locator(".card-head").getByText("Mark paid").waitFor();
    await page.unrouteAll();
    await submit.click();
    await page.getByText("Order saved").waitFor();
    expect((await lab.ok.get(`/v0/labs/order/${id}`)).order.paid).toBe(false);
  });

  test("a draft that lacks an ordered test is listed by the word that its certificate will have", async () => {
    const lab = await service.newLab();
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
      name: "Panel",
      test_type_ids: "1,7",
    });
    const id = await lab.newSample({ test_package_ids: [test_package.id] });
    await lab.submit(id, { cannabinoids: assay("%", { thca: "21.3" }) });
    const page = await open(await newPerson(service, lab, "reviewer"), `/orders/${id.split(".")[0]}`);
    const word = page.getByRole("dialog").locator(".badge").first();
    await page.getByLabel("Select all").check();
    await press(page, "Publish");
    expect(await word.textContent()).toBe("Preliminary");
    await press(page, "Cancel");
    await press(page, "Complete order");
    expect(await word.textContent()).toBe("Incomplete");
  });

  test("completing an order makes its preliminary certificate final, and asks for no reason", async () => {
    const lab = await service.newLab();
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
      name: "Panel",
      test_type_ids: "1,7",
    });
    const id = await lab.newSample({ test_package_ids: [test_package.id] });
    await lab.submit(id, { cannabinoids: assay("%", { thca: "21.3" }) }, { publish_data: true });
    const page = await open(await newPerson(service, lab, "reviewer"), `/orders/${id.split(".")[0]}`);
    await press(page, "Complete order");
    const dialog = page.getByRole("dialog");
    await dialog.getByText("Preliminary certificates become final").waitFor();
    await dialog.getByText("was ordered and has no results").waitFor();
    await dialog.getByRole("button", { name: "Complete order" }).click();
    await page.getByText("Order completed").waitFor();
    expect((await lab.read(id)).preliminary).toBe(false);
  });
});
