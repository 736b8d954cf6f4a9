import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { expectAccessible, scan, settled, useConsole } from "../support/browser.ts";
import { lead } from "../support/lab.ts";
import { CHROMIUM } from "../support/machine.ts";
import { hasPoppler, pdfPages, scanQrCode } from "../support/pdf.ts";
import { newPerson } from "../support/people.ts";
import { pdfSaying, png } from "../support/uploads.ts";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const heading = (page: Page, name: string) => page.getByRole("heading", { name, exact: true }).waitFor();
const confirm = (page: Page, name: string) => page.getByRole("dialog").getByRole("button", { name }).click();
const listed = (page: Page) =>
  expect.poll(() => page.locator(".row-link").allTextContents(), { timeout: 30_000 });

describe.skipIf(!CHROMIUM)("the lab's front desk", () => {
  const { service, open } = useConsole();

  async function labWith(role: "analyst" | "reviewer") {
    const lab = await service.newLab();
    return { lab, person: await newPerson(service, lab, role) };
  }

  test("each queue holds its samples, and its address can be shared", async () => {
    const { lab, person } = await labWith("analyst");
    await lab.newOrder([{ name: "On its way" }]);
    await lab.newSample({ name: "Late", due_date: "2020-01-01" });
    await lab.submit(await lab.newSample({ name: "Leaded" }), lead(900));
    await lab.submit(await lab.newSample({ name: "Clean" }), lead(1));

    const page = await open(person);
    for (const [tab, names] of [
      ["To receive 1", ["On its way"]],
      ["Awaiting review 2", ["Clean", "Leaded"]],
      ["Overdue 1", ["Late"]],
      ["Failed 1", ["Leaded"]],
      ["In progress 1", ["Late"]],
      ["Awaiting review 2", ["Clean", "Leaded"]],
    ] as const) {
      await page.getByRole("link", { name: tab }).click();
      await listed(page).toEqual(names);
    }
    await page.getByLabel("Search samples").fill("lea");
    await listed(page).toEqual(["Leaded"]);
    await page.reload();
    await listed(page).toEqual(["Leaded"]);
    expect(new URL(page.url()).search).toBe("?queue=awaiting_review&q=lea");
  });

  test("a long list comes a page at a time, and the arrow keys walk it", async () => {
    const { lab, person } = await labWith("analyst");
    const names = Array.from({ length: 60 }, (_, at) => `Jar ${60 - at}`);
    await lab.newOrder(names.toReversed().map((name) => ({ name })));
    const page = await open(person);
    await listed(page).toEqual(names.slice(0, 50));
    await button(page, "Show more").click();
    await listed(page).toEqual(names);

    await page.getByRole("link", { name: "Jar 60" }).press("ArrowDown");
    await page.keyboard.press("Enter");
    await heading(page, "Jar 59");
  });

  test("a scan opens what it names from any page, and never a near match", async () => {
    const { lab, person } = await labWith("analyst");
    const order = await lab.newOrder([
      { name: "First", regulator_sample_id: "1A4FF0100000022000000517" },
      { name: "Second", lims_id: "LX 77/3" },
    ]);
    const page = await open(person, "/clients");
    await button(page, "New client").focus();
    await scan(page, "LX 77/3");
    await heading(page, "Second");
    await scan(page, "1A4FF0100000022000000517");
    await heading(page, "First");
    await scan(page, order.id);
    await heading(page, `Order ${order.id}`);
    await scan(page, "1A4FF010000002200000051");
    await page.waitForURL("/samples?q=1A4FF010000002200000051");

    await page.getByLabel("Search samples").selectText();
    await scan(page, order.samples[1].id.toLowerCase());
    await heading(page, "Second");
  });

  test("Enter in the search box keeps the queue and the client", async () => {
    const { lab, person } = await labWith("analyst");
    const filters = `/samples?queue=to_receive&client=${lab.client.id}`;
    const page = await open(person, filters);
    await page.getByLabel("Search samples").fill("jar");
    const located = page.waitForResponse(/orders\?lims_id=jar/);
    await page.keyboard.press("Enter");
    await located;
    await settled(page);
    await page.waitForURL(`${filters}&q=jar`);
  });

  test("the palette finds records and pages by keyboard", async () => {
    const { lab, person } = await labWith("analyst");
    await lab.newSample({ name: "Harvest nine", batch_id: "HB-204" });
    const page = await open(person, "/orders");
    await settled(page);
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox").fill("hb 20");
    await page.getByRole("option", { name: "Harvest nine" }).waitFor();
    await expectAccessible(page);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await heading(page, "Harvest nine");

    await page.keyboard.press("/");
    await page.getByRole("combobox").fill("overd");
    await page.keyboard.press("Enter");
    await page.waitForURL("/samples?queue=overdue");
  });

  test("a refused order keeps what was typed, with the message at its field", async () => {
    const { lab, person } = await labWith("analyst");
    const page = await open(person, `/orders/new?client=${lab.client.id}`);
    const field = (index: number, name: string) => page.locator(`[name="samples.${index}.${name}"]`);
    await field(0, "name").fill("Dropped");
    await field(0, "type_id").selectOption("4");
    await button(page, "Add a sample").click();
    await field(1, "name").fill("Kept");
    await button(page, "Remove Sample 1").click();
    await field(0, "regulator_sample_id").focus();
    await scan(page, "TAG-1");
    await button(page, "More details").click();
    await page.getByText("Batch and lot").click();
    await field(0, "batch_size").fill("a lot");
    await page.getByText("Batch and lot").click();
    await button(page, "Create order").click();

    await page.locator('[data-field="samples.0.batch_size"] .field-error').waitFor();
    expect(await page.locator(":focus").getAttribute("name")).toBe("samples.0.batch_size");
    await page.getByRole("link", { name: "Clients" }).click();
    await confirm(page, "Stay");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await field(0, "batch_size").fill("12.50");
    await button(page, "Create order").click();
    await page.waitForURL(/orders\/\d/);
    expect((await lab.ok.get("/v0/labs/samples")).samples).toMatchObject([
      { name: "Kept", type_id: 4, regulator_sample_id: "TAG-1", batch_size: "12.50" },
    ]);
  });

  test("an edit never overwrites a colleague's unseen", async () => {
    const { lab, person } = await labWith("analyst");
    const id = await lab.newSample({ batch_id: "B-1", strain_name: "Old strain" });
    const page = await open(person, `/samples/${id}`);
    await button(page, "Edit").click();
    await page.getByLabel("Batch", { exact: true }).fill("B-mine");
    await page.getByLabel("Strain").fill("");
    await lab.ok.patch(`/v0/labs/sample/${id}`, { batch_id: "B-theirs", notes: "Seal broken" });
    await confirm(page, "Save");

    expect(await page.getByRole("alert").textContent()).toContain("Batch is now “B-theirs”.");
    expect(await lab.read(id)).toMatchObject({ batch_id: "B-theirs", strain_name: "Old strain" });
    // New results are no conflict: the edit does not touch them.
    await lab.submit(id, lead(1));
    await confirm(page, "Save");
    await page.getByText("Sample saved").waitFor();
    expect(await lab.read(id)).toMatchObject({ batch_id: "B-mine", strain_name: null, notes: "Seal broken" });
  });

  test.each(["lab", "client"])("the %s takes off no test that was added unseen", async (side) => {
    const { lab, person } = await labWith("analyst");
    const ids: number[] = [];
    for (const [name, test_type_ids] of Object.entries({ First: "1", Mine: "2", Theirs: "7" }))
      ids.push((await lab.ok.post("/v0/labs/testpackages", { name, test_type_ids })).test_package.id);
    const [first, , theirs] = ids;
    const [{ id }] = (await lab.newOrder([{ test_package_ids: [first] }])).samples;
    const isLab = side === "lab";
    const who = isLab ? person : await newPerson(service, lab, "admin", { clientId: lab.client.id });
    const page = await open(who, `/samples/${id}`);
    await button(page, isLab ? "Correct or reject the sample" : "Edit").click();
    if (isLab) {
      await page.getByRole("menuitem", { name: "Correct tests" }).click();
      await page.getByLabel("Reason").fill("The client called");
    }
    await page.getByLabel("Mine").check();
    await lab.ok.post(`/v0/labs/sample/${id}/correct`, {
      reason: "Required",
      test_package_ids: `${first},${theirs}`,
    });
    await confirm(page, "Save");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    const { test_packages } = await lab.read(id);
    expect(test_packages.map(({ name }) => name).sort()).toEqual(["First", "Mine", "Theirs"]);
  });

  test("an edit tells of a colleague's priority, and of one that has no effect", async () => {
    const { lab, person } = await labWith("analyst");
    const offer = async (name: string) =>
      (await lab.ok.post("/v0/labs/priorities", { name, turnaround_days: 1, surcharge_percent: "50" }))
        .priority.id;
    const [mine, theirs] = [await offer("Quick"), await offer("Rush")];
    const id = await lab.newSample({ due_date: "2099-01-01" });
    const page = await open(person, `/samples/${id}`);
    await button(page, "Edit").click();
    await page.getByLabel("Priority").selectOption(String(mine));
    await lab.ok.patch(`/v0/labs/sample/${id}`, { priority_id: theirs });
    await confirm(page, "Save");
    await page.getByRole("alert").getByText("Priority is now “Rush”.").waitFor();
    await confirm(page, "Save");
    await page.getByText("own due date holds in place of its priority's").waitFor();
  });

  test("completing an order stops at a draft that it had not named", async () => {
    const { lab, person } = await labWith("reviewer");
    const id = await lab.newSample();
    await lab.submit(id, lead(1));
    const page = await open(person, `/orders/${(await lab.read(id)).order_id}`);
    await button(page, "Complete order").click();
    await lab.submit(id, lead(900));
    await confirm(page, "Complete order");
    await page.getByRole("dialog").getByText("Fail", { exact: true }).waitFor();
    expect((await lab.read(id)).lab_data).toBeNull();

    await confirm(page, "Complete order");
    await page.getByText("Order completed").waitFor();
    expect(await lab.read(id)).toMatchObject({ status: 2, order_status_id: 4 });

    await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "Ordered twice" });
    await page.reload();
    await button(page, "Change the order's status").click();
    await page.getByRole("menuitem", { name: "Revise order" }).press("Enter");
    await page.getByLabel("Message").press("Escape");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    // The focus is back on the menu's button.
    await page.keyboard.press("Enter");
    await page.getByRole("menuitem", { name: "Cancel order" }).click();
    await page.getByLabel("Message").fill("Ordered twice");
    await confirm(page, "Cancel order");
    await page.locator(".notice", { hasText: "Ordered twice" }).waitFor();
    expect((await lab.read(id)).order_status_id).toBe(0);
  });

  test("files are added, refused with a reason, and removed", async () => {
    const { lab, person } = await labWith("analyst");
    const id = await lab.newSample();
    const page = await open(person, `/samples/${id}`);
    const upload = (label: string, name: string, buffer: Buffer) =>
      page.getByLabel(label).setInputFiles({ name, mimeType: "application/octet-stream", buffer });

    await upload("Add photos", "notes.png", Buffer.from("no picture"));
    expect(await page.locator(".toast.fail").textContent()).toContain("PNG");
    await upload("Add photos", "jar.png", png());
    await expect
      .poll(() => page.getByAltText("jar.png").evaluate((image: any) => image.naturalWidth), {
        timeout: 30_000,
      })
      .toBe(40);
    await upload("Upload own", "own.pdf", await pdfSaying("Ours"));
    await page.getByText("Draft, uploaded").waitFor();
    await upload("Append pages", "run.pdf", await pdfSaying("Chromatogram"));
    await page.getByText("Draft addition").waitFor();
    await button(page, "Remove own.pdf").click();
    await confirm(page, "Remove");
    await page.getByText("Draft, uploaded").waitFor({ state: "detached" });

    const { files } = await lab.ok.get(`/v0/labs/sample/${id}/files`);
    expect(files.map((file: any) => file.filename).sort()).toEqual(["jar.png", "run.pdf"]);
  });

  test.skipIf(!hasPoppler)("labels print one to a page, with a code that reads as the id", async () => {
    const { lab, person } = await labWith("analyst");
    const { id, samples } = await lab.newOrder([{ name: "First" }, { name: "Second" }]);
    const page = await open(person, `/orders/${id}/labels?copies=2`);
    await page.getByLabel("Code", { exact: true }).selectOption("QR code");
    await page.getByRole("img", { name: "QR code" }).first().waitFor();
    const pdf = await page.pdf({ preferCSSPageSize: true });
    const printed = pdfPages(pdf).map((text) => text.trim().split("\n")[0]);
    expect(printed).toEqual([0, 0, 1, 1].map((at) => samples[at].id));
    expect(scanQrCode(pdf)).toBe(samples[0].id);
  });

  test("a failed load says so, and can be tried again", async () => {
    const { lab, person } = await labWith("analyst");
    await lab.newSample({ name: "There after all" });
    const page = await open(person, "/samples/NOSUCH.0001");
    await page.getByRole("alert").getByText("Not found").waitFor();

    const json = { success: false, error_code: "request_timeout", error_message: "That took too long." };
    await page.route("**/v0/labs/samples?*", (route) => route.fulfill({ status: 408, json }), { times: 1 });
    await page.getByRole("navigation", { name: "Main" }).getByText("Samples").click();
    await page.getByRole("alert").getByText("That took too long.").waitFor();
    await button(page, "Try again").click();
    await listed(page).toEqual(["There after all"]);
  });

  test("a session that has ended leads back to the sign-in", async () => {
    const { person } = await labWith("analyst");
    const page = await open(person);
    await settled(page);
    await person.ok.delete("/v0/session");
    await page.getByRole("link", { name: "Clients" }).click();
    await page.waitForURL("/sign-in?next=%2Fclients");
    await page.getByText("Your session has ended.").waitFor();
  });
});
