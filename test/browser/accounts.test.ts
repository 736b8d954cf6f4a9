import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { expectAccessible, useConsole } from "../support/browser.ts";
import { lead } from "../support/lab.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";
import { closed, press } from "../support/settings-pages.ts";

describe.skipIf(!CHROMIUM)("a client's account", () => {
  const { service, open } = useConsole();

  test("the lab sets its terms, the client orders a rush under its second license, and the lab bills it", async () => {
    const lab = await service.newLab();
    const metals = { test_type_ids: 7, price: "100" };
    await lab.ok.post("/v0/labs/testpackages", { name: "Drinks panel", ...metals, category_ids: 4 });
    await lab.ok.post("/v0/labs/testpackages", { name: "Vape panel", ...metals, category_ids: 3 });
    const desk = await open(await newPerson(service, lab, "admin"), "/settings/priorities");
    await press(desk, "New priority");
    await desk.getByLabel("Name").fill("Next day");
    await desk.getByLabel("Working days").fill("1");
    await desk.getByLabel("Surcharge").fill("50");
    await press(desk, "Add priority");
    await closed(desk);

    await desk.goto("/settings/rules");
    const settings = desk.locator("form", { hasText: "Holidays" });
    await settings.getByLabel("Show clients their prices").check();
    await press(desk, /^Add the US federal days/);
    await settings.getByText("Hide sample types").click();
    await settings.getByLabel("Hops").check();
    await settings.getByRole("button", { name: "Save" }).click();
    await expect.poll(async () => (await lab.ok.get("/v0/labs/lab")).lab.holidays).toHaveLength(22);

    await desk.goto(`/clients/${lab.client.id}`);
    await press(desk, "New license");
    await desk.getByLabel("License number").fill("SECOND-2");
    await press(desk, "Add license");
    await closed(desk);
    await press(desk, "Change terms");
    await desk.getByLabel("Vape panel").fill("80");
    await expectAccessible(desk);
    await press(desk, "Save");
    await closed(desk);

    const portal = await open(
      await newPerson(service, lab, "admin", { clientId: lab.client.id }),
      "/orders/new",
    );
    await portal.getByLabel("Name", { exact: true }).fill("Mango cart");
    await portal.getByLabel("Type").selectOption({ label: "Vape Cartridge" });
    await portal.getByLabel("Vape panel").check();
    expect(await portal.getByLabel("Drinks panel").count()).toBe(0);
    expect(await portal.getByRole("option", { name: "Hops" }).count()).toBe(0);
    await portal.getByLabel("License").selectOption({ label: "SECOND-2" });
    await portal.getByLabel("Priority").selectOption({ label: "Next day (+50%): 1 working day" });
    await portal.getByLabel("PO number").fill("PO-17");
    await expectAccessible(portal);
    await press(portal, "Place order");
    for (const fact of ["120.00", "SECOND-2", "Next day", "PO-17"])
      await portal.getByRole("definition").getByText(fact).waitFor();

    const [{ id, order_id }] = (await lab.ok.get("/v0/labs/samples")).samples;
    await desk.goto("/backlog");
    await desk.getByRole("row", { name: /Mango cart Next day/ }).waitFor();
    await lab.ok.post(`/v0/labs/sample/${id}/test_results`, {
      test_results: { categories: lead(1), skip_coa: true },
      publish_data: true,
    });
    await desk.goto("/dashboard");
    await desk.getByText("120.00 for 1 sample").waitFor();
    await press(desk, "Billing");
    await desk.getByLabel("Month", { exact: true }).fill(new Date().toISOString().slice(0, 7));
    await desk.getByLabel("Format").selectOption("quickbooks");
    await press(desk, "Download");
    await desk.getByText("This month has not ended").waitFor();
    const [file] = await Promise.all([desk.waitForEvent("download"), press(desk, "Download anyway")]);
    expect(readFileSync(await file.path(), "utf8")).toMatch(/^\*InvoiceNo.*PO-17.*120\.00/s);

    await desk.goto(`/clients/${lab.client.id}`);
    await desk.getByLabel(`Select ${order_id}`).check();
    await press(desk, "Mark paid");
    await press(desk, "Mark paid");
    await desk.getByRole("table").getByText("Paid", { exact: true }).waitFor();
  });

  test("the client takes a sample off, and the lab agrees to a date and cannot move the order to its own client", async () => {
    const lab = await service.newLab();
    const samples = [
      { name: "Wanted", type_id: 1, due_date: "2099-01-05" },
      { name: "Mistake", type_id: 1 },
    ];
    const { order } = await lab.client.ok.post("/v0/clients/order", { order: { samples } });
    const [wanted, mistake] = order.samples.map(({ id }) => id);
    const portal = await open(
      await newPerson(service, lab, "admin", { clientId: lab.client.id }),
      `/samples/${mistake}`,
    );
    await press(portal, "Take off the order");
    await press(portal, "Take it off");
    await portal.getByText("This sample was taken off").waitFor();

    await lab.newClient({ name: "Other" });
    const desk = await open(await newPerson(service, lab, "analyst"), `/samples/${wanted}`);
    await press(desk, "Agree");
    await expect.poll(async () => (await lab.read(wanted)).due_date).toBe("2099-01-05");
    await desk.goto(`/orders/${order.id}`);
    await press(desk, "Change client");
    await expect
      .poll(() => desk.getByRole("dialog").getByRole("option").allTextContents())
      .toEqual(["", "Other"]);

    await lab.ok.post(`/v0/labs/sample/${wanted}/custody`, { event: "returned" });
    await press(desk, "Cancel");
    await press(desk, "Receive order");
    await press(desk, "Receive order");
    await desk.getByText(`Not every sample was received. Sample ${wanted} was returned.`).waitFor();
  });
});
