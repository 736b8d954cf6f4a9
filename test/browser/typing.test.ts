import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { expectAccessible, scan, settled, useConsole } from "../support/browser.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson, withCookie } from "../support/people.ts";
import { png } from "../support/uploads.ts";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const inDialog = (page: Page, name: string) =>
  page.getByRole("dialog").getByRole("button", { name, exact: true });
const field = (page: Page, name: string) => page.locator(`[name="${name}"]`);

describe.skipIf(!CHROMIUM)("what a person types", () => {
  const { service, open } = useConsole();

  async function atNewOrder() {
    const lab = await service.newLab();
    await lab.ok.post("/v0/labs/testpackages", { name: "Metals", test_type_ids: "7" });
    const person = await newPerson(service, lab, "admin");
    const page = await open(person, `/orders/new?client=${lab.client.id}`);
    await field(page, "samples.0.name").fill("Blue Dream");
    await field(page, "samples.0.type_id").selectOption("4");
    await field(page, "samples.0.test_package_ids").check();
    const orders = async () => (await lab.ok.get("/v0/labs/orders")).orders;
    return { lab, person, page, orders };
  }

  test("a double click, and a press after a lost answer, make one order", async () => {
    const { page, orders } = await atNewOrder();
    // The second press must not be warned that the first one's sample has this tag.
    await field(page, "samples.0.regulator_sample_id").fill("TAG-1");
    let sent = 0;
    await page.route("**/v0/labs/order", async (route) => {
      sent++;
      await route.fetch();
      await route.abort("connectionreset");
    });
    await button(page, "Create order").evaluate((element: any) => [element.click(), element.click()]);
    await page.getByText("it will not be done twice").waitFor();
    // The press, and the client's own second try.
    expect(sent).toBe(2);

    await page.unrouteAll();
    await button(page, "Create order").dblclick();
    await page.waitForURL(/orders\/\d/);
    expect(await orders()).toHaveLength(1);
  });

  test("an order waits behind the sign-in, and is never filed under another organisation", async () => {
    const { lab, person, page, orders } = await atNewOrder();
    const other = await service.newLab();
    await (await newPerson(service, other, "admin")).signIn(page.context());
    await button(page, "Create order").click();
    await page.locator(".doorway").getByText("Someone else has signed in with this browser").waitFor();
    expect((await other.ok.get("/v0/labs/orders")).orders).toEqual([]);

    await page.context().clearCookies();
    const password = "a long enough password";
    const { link } = await (await newPerson(service, lab, "admin")).ok.post(
      `/v0/labs/person/${person.id}/link`,
    );
    await withCookie(service, "").ok.post("/v0/session/link/password", {
      token: link.url.split("#")[1],
      password,
    });
    await page.getByText("What you typed is kept in this tab").waitFor();
    expect(await field(page, "samples.0.name").isVisible()).toBe(false);
    await expectAccessible(page);
    await page.locator(".doorway").getByLabel("Email").fill(person.email);
    await page.getByLabel("Password").fill(password);
    await button(page, "Sign in").click();

    await button(page, "Create order").click();
    await page.waitForURL(/orders\/\d/);
    expect(await orders()).toHaveLength(1);
    expect((await lab.ok.get("/v0/labs/samples")).samples).toMatchObject([
      { name: "Blue Dream", type_id: 4 },
    ]);
  });

  test("a page says what is unsaved, doubts an email, and asks before it is left", async () => {
    const lab = await service.newLab();
    const page = await open(await newPerson(service, lab, "admin"), "/settings/profile");
    await page.getByLabel("Email").fill("nope");
    await page.getByLabel("Time zone").selectOption("America/Denver");
    await button(page, "Save").last().click();
    await page.getByText("Another part of this page is unsaved").waitFor();
    expect(await page.getByText("Not saved yet").count()).toBe(1);
    await page.getByRole("link", { name: "Orders" }).click();
    await inDialog(page, "Stay").click();

    await button(page, "Save").first().click();
    await page.getByText("“nope” does not look like an email address.").waitFor();
    expect((await lab.ok.get("/v0/labs/lab")).lab.email).not.toBe("nope");
    await button(page, "Save anyway").click();
    await page.getByText("Saved", { exact: true }).waitFor();
    await page.getByRole("link", { name: "Orders" }).click();
    await page.waitForURL("/orders");
  });

  test("a dialog keeps out a scan, survives Escape, and gives way to a colleague's step", async () => {
    const lab = await service.newLab();
    const { id, samples } = await lab.newOrder([{}]);
    const page = await open(await newPerson(service, lab, "admin"), `/orders/${id}`);
    await button(page, "Receive order").click();
    const message = page.getByLabel("Message");
    await message.fill("Seal intact. ");
    await scan(page, samples[0].id);
    await page.getByText(`The scan of ${samples[0].id} was ignored`).waitFor();
    await page.keyboard.press("Escape");
    await inDialog(page, "Keep editing").click();
    expect(await message.inputValue()).toBe("Seal intact. ");

    await lab.ok.post(`/v0/labs/order/${id}/status/verify`);
    await inDialog(page, "Receive order").click();
    await page.getByText("The order is In Progress. Someone may have moved it meanwhile.").waitFor();
    await inDialog(page, "Cancel").click();
    await button(page, "Complete order").waitFor();
  });

  test("one bad photo is named, and the others are kept", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    const page = await open(await newPerson(service, lab, "analyst"), `/samples/${id}`);
    await page.getByLabel("Add photos").setInputFiles([
      { name: "notes.png", mimeType: "image/png", buffer: Buffer.from("no picture") },
      { name: "jar.png", mimeType: "image/png", buffer: png() },
    ]);
    expect(await page.locator(".toast.fail").textContent()).toMatch(
      /^Uploaded 1 of 2 files. notes.png: [A-Z].*PNG/,
    );
    await page.getByAltText("jar.png").waitFor();
  });

  test("after a change of role, a refusal takes away what is no longer allowed", async () => {
    const lab = await service.newLab();
    const { id } = await lab.newOrder([{}]);
    const [admin, analyst] = [
      await newPerson(service, lab, "admin"),
      await newPerson(service, lab, "analyst"),
    ];
    const page = await open(analyst, `/orders/${id}`);
    await button(page, "Receive order").click();
    await admin.ok.patch(`/v0/labs/person/${analyst.id}`, { role: "viewer" });
    await inDialog(page, "Receive order").click();
    await page.locator(".toast.fail").getByText("change clients, orders and samples").waitFor();
    expect(await button(page, "Receive order").count()).toBe(0);
  });

  test("signing out asks about unsaved results, and leaves none in the browser or another tab", async () => {
    const lab = await service.newLab();
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", { name: "M", test_type_ids: "7" });
    const id = await lab.newSample({ test_package_ids: [test_package.id] });
    const analyst = await newPerson(service, lab, "analyst");
    const grid = await open(analyst, `/samples/${id}/results`);
    await grid.getByLabel("Lead result").fill("987.6");
    await expect.poll(() => grid.evaluate("JSON.stringify(localStorage)")).toContain("987.6");

    const page = await grid.context().newPage();
    await page.goto("/orders");
    await settled(page);
    // A session that has already ended is no reason to refuse.
    await analyst.ok.delete("/v0/session");
    await page.getByRole("button", { name: analyst.name }).click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await page.getByText(`the unsaved results of ${id}`).waitFor();
    await inDialog(page, "Discard and sign out").click();
    await Promise.all([page.waitForURL("/sign-in"), grid.waitForURL("/sign-in")]);
    expect(await page.evaluate("JSON.stringify(localStorage)")).not.toContain("987.6");
  });
});
