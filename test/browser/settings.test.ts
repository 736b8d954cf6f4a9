import { readFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { createApi } from "../support/api.ts";
import { expectAccessible, PHONE, settled, useConsole } from "../support/browser.ts";
import { lead } from "../support/lab.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";
import { startReceiver } from "../support/receiver.ts";
import { png } from "../support/uploads.ts";
import { LOOPBACK, subscribe } from "../support/webhooks.ts";

const MARKUP = '<img src=x class="injected">';
const LEAD = { category: "metals", name: "lead", units: "ppb", limit: "500" };

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).last().click();
const closed = (page: Page) => page.getByRole("dialog").waitFor({ state: "detached" });

async function choose(page: Page, menu: string, item: string) {
  await press(page, menu);
  await page.getByRole("menuitem", { name: item }).click();
}

async function submit(page: Page, button: string) {
  await page.getByRole("dialog").getByRole("button", { name: button, exact: true }).click();
  await closed(page);
}

/** Reads what a dialog shows once, and closes it. */
async function secrets(page: Page) {
  await page.getByText("It is not shown again").waitFor();
  const shown = await page.getByRole("dialog").locator("code").allInnerTexts();
  await submit(page, "Done");
  return shown;
}

async function download(page: Page) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Download CSV")]);
  return readFile(await file.path(), "utf8");
}

describe.skipIf(!CHROMIUM)("settings", () => {
  const { service, open } = useConsole({ outboundAllow: LOOPBACK });

  async function asAdmin(path: string) {
    const lab = await service.newLab();
    const admin = await newPerson(service, lab, "admin");
    return { lab, admin, page: await open(admin, `/settings/${path}`) };
  }

  test("a report format starts from California's, is previewed as it changes, and goes on a package", async () => {
    const { lab, page } = await asAdmin("formats");
    await press(page, "New report format");
    await page.getByLabel("Name").fill("Flower");
    await page.getByLabel("Start from").selectOption("California: flower");
    await submit(page, "Create report format");

    const previewed = page.waitForResponse(/preview.*total_cbg/);
    await page.getByLabel("Digits").selectOption("3");
    await page.getByLabel("Key results").selectOption("total_cbg");
    expect((await previewed).headers()["content-type"]).toBe("application/pdf");
    await expectAccessible(page);
    await press(page, "Save");
    await page.getByText("Version 2.").waitFor();
    const [format] = (await lab.ok.get("/v0/labs/reportformats")).report_formats;
    expect(format).toMatchObject({
      heading: "Regulatory Compliance Testing",
      headline: ["total_cbg"],
      assays: { cannabinoids: { basis: "dry", digits: 3 } },
    });

    await page.goto("/settings/packages");
    await press(page, "New test package");
    await page.getByLabel("Name").fill("Potency");
    await page.getByLabel("Cannabinoids").check();
    await page.getByLabel("Report format").selectOption("Flower");
    await submit(page, "Add test package");
    expect((await lab.ok.get("/v0/labs/testpackages")).test_packages).toMatchObject([
      { report_format_id: format.id },
    ]);
  });

  test("an admin makes a key that works, limits it and revokes it", async () => {
    const { admin, page } = await asAdmin("keys");
    await press(page, "New key");
    await page.getByLabel("Name").fill("Instrument PC");
    await page.getByLabel("Address ranges").fill("the office");
    await press(page, "Create key");
    await page.getByText("Write a range such as").waitFor();
    await expectAccessible(page);
    await page.getByLabel("Address ranges").fill("127.0.0.1\n203.0.113.0/24");
    await press(page, "Create key");
    const [api_key = "", api_secret = ""] = await secrets(page);
    expect((await createApi(() => service.url, { api_key, api_secret }).get("/v0/labs/lab")).status).toBe(
      200,
    );
    expect(await page.content()).not.toContain(api_secret);

    await choose(page, "Actions for Instrument PC", "Edit");
    await page.getByLabel("Read-only").check();
    await page.getByLabel("Address ranges").clear();
    await page.getByLabel("May sign certificates as").fill("Lab Director");
    await submit(page, "Save");
    await choose(page, "Actions for Instrument PC", "Revoke");
    await submit(page, "Revoke key");
    const [key] = (await admin.ok.get("/v0/labs/keys")).keys;
    expect(key).toMatchObject({
      signing: true,
      read_only: true,
      allow_from: [],
      signs_as: "Lab Director",
      date_revoked: expect.any(String),
    });
  });

  test("an admin invites a client's person, changes their role and removes them, but cannot leave", async () => {
    const { lab, admin, page } = await asAdmin("people");
    await choose(page, `Actions for ${admin.name}`, "Remove");
    await press(page, "Remove");
    await page.getByText("This is the last admin").waitFor();

    await page.goto(`/settings/people?client=${lab.client.id}`);
    await page.getByText("Nobody can sign in yet").waitFor();
    await press(page, "Invite");
    await page.getByLabel("Name").fill("Buyer");
    await page.getByLabel("Email").fill("buyer@example.com");
    expect(await page.getByLabel("Role").locator("option").allInnerTexts()).toEqual(["Viewer", "Admin"]);
    await press(page, "Make invitation");
    const [link] = await secrets(page);
    await (await open(null, link)).getByText("For Buyer at Made-up Farm").waitFor();

    await choose(page, "Actions for Buyer", "Edit name or role");
    await page.getByLabel("Role", { exact: true }).selectOption("viewer");
    await submit(page, "Save");
    await page.getByRole("cell", { name: "Viewer" }).waitFor();
    await choose(page, "Actions for Buyer", "Remove");
    await submit(page, "Remove");
    await page.getByText("Nobody can sign in yet").waitFor();
  });

  test("the lab's profile, look and settings are saved, and a colleague's edit stands", async () => {
    const { lab, page } = await asAdmin("profile");
    const saved = () => expect.poll(async () => (await lab.ok.get("/v0/labs/lab")).lab, { timeout: 30_000 });
    await page.getByLabel("City").fill("Salem");
    await lab.ok.patch("/v0/labs/lab", { phone: "555-0100" });
    await page.keyboard.press("Enter");
    await saved().toMatchObject({ city: "Salem", phone: "555-0100" });

    await page.getByRole("link", { name: "Lab settings" }).click();
    const review = page.getByLabel("Require a second person's review");
    await review.check();
    await page.locator("form", { has: review }).getByRole("button", { name: "Save" }).click();
    await saved().toMatchObject({ require_review: true, public_page: true });

    await page.getByRole("link", { name: "Certificates" }).click();
    const image = { name: "made-up.png", mimeType: "image/png", buffer: Buffer.from(png()) };
    await page.getByLabel("Upload logo").setInputFiles(image);
    await page.getByRole("img", { name: "the logo" }).waitFor();
    await press(page, "Add signature");
    await page.getByLabel("Signatory").fill("Lab Director");
    await page.getByLabel("Belongs to").selectOption({ index: 1 });
    await page.getByLabel("Image").setInputFiles(image);
    await submit(page, "Upload");
    await page.getByText(/^Belongs to .+@example\.com/).waitFor();
    await press(page, "Remove the logo");
    await submit(page, "Remove");
    await page.getByLabel("Accent color").fill("#336699");
    await press(page, "Save");
    await saved().toMatchObject({
      accent_color: "#336699",
      logo: null,
      signatures: [{ signatory_name: "Lab Director" }],
    });
  });

  test("limits come from a spreadsheet and by hand, and reach a test package", async () => {
    const { lab, page } = await asAdmin("limits");
    await press(page, "New limit set");
    await page.getByLabel("Name").fill("House limits");
    await submit(page, "Create limit set");

    await press(page, "Load spreadsheet");
    const buffer = Buffer.from(
      "Analyte,Units,LOQ,Limit\nLead,ppb,10,500\nChannel 7,ppb,10,200\nRinse,ppb,1,2\n",
    );
    await page
      .getByLabel("Spreadsheet", { exact: true })
      .setInputFiles({ name: "limits.csv", mimeType: "text/csv", buffer });
    await press(page, "Read file");
    await page.getByLabel("“Channel 7” means").selectOption("arsenic");
    await page.getByLabel("“Rinse” means").selectOption({ label: "Nothing: leave it out" });
    await press(page, "Read again");
    await page.getByRole("row", { name: /Arsenic.*≤ 200 ppb.*New/ }).waitFor();
    await expectAccessible(page);
    await submit(page, "Save 2 limits");

    await press(page, "Add limit");
    await page.getByRole("combobox", { name: "Compound" }).selectOption("mercury");
    await page.getByLabel("Units").selectOption("ppm");
    await page.getByLabel("Limit", { exact: true }).fill("0,10");
    await press(page, "Save limit");
    await page.getByRole("dialog").getByRole("alert").waitFor();
    await page.getByLabel("Limit", { exact: true }).fill("0.10");
    await submit(page, "Save limit");
    await choose(page, "Actions for Lead", "Edit");
    await page.getByLabel("A result exactly on the limit fails").check();
    await submit(page, "Save limit");

    const [set] = (await lab.ok.get("/v0/labs/limitsets")).limit_sets;
    expect(set.limits).toEqual([
      { ...LEAD, loq: "10", option_limit_greater_than_or_equal: true },
      { ...LEAD, name: "arsenic", loq: "10", limit: "200" },
      { ...LEAD, name: "mercury", units: "ppm", limit: "0.10" },
    ]);

    await page.getByRole("link", { name: "test package", exact: true }).click();
    await press(page, "New test package");
    await page.getByLabel("Name").fill("Metals");
    await page.getByLabel("Heavy Metals").check();
    await page.getByLabel("House limits").check();
    await submit(page, "Add test package");
    const { test_packages } = await lab.ok.get("/v0/labs/testpackages");
    expect(test_packages).toMatchObject([{ test_type_ids: [7], limit_set_ids: [set.id] }]);
  });

  test("a limit that is added to a pack applies, in its own unit and with its own citation", async () => {
    const { lab, page } = await asAdmin("limits");
    const { id } = (await lab.ok.post("/v0/labs/limitpack/ca-flower/load")).limit_set;
    await page.goto(`/settings/limits/${id}`);
    await press(page, "Load spreadsheet");
    const buffer = Buffer.from(
      "Analyte,Units,LOD,Limit\nLead,ppb,10,\nArsenic,ppb,10,150\nCadmium,ppb,10,\n",
    );
    await page
      .getByLabel("Spreadsheet", { exact: true })
      .setInputFiles({ name: "limits.csv", mimeType: "text/csv", buffer });
    await press(page, "Read file");
    await submit(page, "Save 3 limits");

    await press(page, "Add limit");
    await page.getByLabel("Category").selectOption("metals");
    await page.getByRole("combobox", { name: "Compound" }).selectOption("lead");
    await page.getByLabel("Units").selectOption("ppm");
    await page.getByLabel("Limit", { exact: true }).fill("0.1");
    await submit(page, "Save limit");
    await choose(page, "Actions for Arsenic", "Edit");
    await page.getByLabel("Limit", { exact: true }).fill("0.12");
    await page.getByLabel("Units").selectOption("ppm");
    await submit(page, "Save limit");

    const { limits } = (await lab.ok.get(`/v0/labs/limitset/${id}`)).limit_set;
    const own = { category: "metals", units: "ppm", lod: "0.01" };
    const ofPack = { valid_from: "2022-11-07", citation: "4 CCR 15723(c)" };
    expect(limits.filter(({ category, name }) => category === "metals" && name !== "mercury")).toEqual([
      { ...own, ...ofPack, name: "cadmium", units: "ppb", lod: "10", limit: "200" },
      { ...own, name: "lead", limit: "0.1" },
      { ...own, name: "arsenic", limit: "0.12" },
    ]);
  });

  test("a sum is made and changed, and a limit set can name it at once", async () => {
    const { lab, page } = await asAdmin("sums");
    await press(page, "New sum");
    await page.getByLabel("Name").fill("Combined THC");
    await page.getByLabel("Key").fill("combined_thc");
    for (const part of ["total_thcs", "thcp", "hhc"])
      await page.getByLabel("Add a compound").selectOption(part);
    await press(page, "Add sum");
    await page.getByText("THCP overlaps Total THCs").waitFor();
    await expectAccessible(page);
    await press(page, "Remove THCP");
    await submit(page, "Add sum");
    await choose(page, "Actions for Combined THC", "Edit");
    await page.getByLabel("HHC: Factor").fill("0.5");
    await submit(page, "Save");
    await page.getByRole("cell", { name: "Total THCs + 0.5 × HHC" }).waitFor();

    await lab.ok.post("/v0/labs/limitsets", { name: "House", limits: [] });
    await page.getByRole("link", { name: "Limit sets" }).click();
    await page.getByRole("link", { name: "House" }).click();
    await press(page, "Add limit");
    await page.getByLabel("Category").selectOption("cannabinoids");
    await page.getByRole("combobox", { name: "Compound" }).selectOption("combined_thc");
    await page.getByLabel("Units").selectOption("%");
    await page.getByLabel("Limit", { exact: true }).fill("0.3");
    await page.getByLabel("Uncertainty (%").fill("10");
    await page.getByLabel("Decision rule").selectOption("subtract_uncertainty");
    await submit(page, "Save limit");
    await page.getByRole("row", { name: /Combined THC.*± 10 %.*≤ 0.3 %.*less its uncertainty/ }).waitFor();
  });

  test("a colleague's change to a limit set is not overwritten", async () => {
    const { lab, page } = await asAdmin("limits");
    const { id } = (await lab.ok.post("/v0/labs/limitsets", { name: "House", limits: [LEAD] })).limit_set;
    await page.goto(`/settings/limits/${id}`);
    await choose(page, "Actions for Lead", "Edit");
    const limits = [{ ...LEAD, limit: "100" }];
    await lab.ok.patch(`/v0/labs/limitset/${id}`, { limits });
    await page.getByLabel("Limit", { exact: true }).fill("7");
    await press(page, "Save limit");
    await page.getByText("a colleague has changed this limit set").waitFor();
    expect((await lab.ok.get(`/v0/labs/limitset/${id}`)).limit_set.limits).toEqual(limits);
  });

  test("an analyst keeps aliases, and downloads the day's reports and the trail", async () => {
    const lab = await service.newLab();
    const sample = await lab.newSample();
    await lab.submit(sample, lead(100), { publish_data: true });
    const page = await open(await newPerson(service, lab, "analyst"), "/settings/aliases");
    await press(page, "New alias");
    await page.getByLabel("Name in your files").fill("Channel 7");
    await page.getByLabel("Means").selectOption("arsenic");
    await submit(page, "Add alias");
    await page.getByRole("row", { name: "Channel 7 Arsenic" }).waitFor();
    await choose(page, "Actions for Channel 7", "Remove");
    await submit(page, "Remove");

    await page.getByRole("link", { name: "Regulator" }).click();
    await page.getByLabel("Published on").waitFor();
    expect(await download(page)).toContain(sample);
    await page.getByRole("link", { name: "Audit export" }).click();
    await page.getByLabel("Last day").fill(new Date().toISOString().slice(0, 10));
    expect(await download(page)).toContain("alias.removed");
    await page.getByLabel("Last day").fill("2020-01-01");
    expect(await download(page)).not.toContain("alias.removed");
  });

  test("a client adds a webhook, tests it, resends, rotates its secret and deletes it", async () => {
    const lab = await service.newLab();
    const receiver = await startReceiver();
    const page = await open(
      await newPerson(service, lab, "admin", { clientId: lab.client.id }),
      "/settings/webhooks",
    );
    await press(page, "New webhook");
    await page.getByLabel("URL").fill(receiver.url);
    await press(page, "Add webhook");
    const [secret] = await secrets(page);
    expect(secret).toMatch(/^whsec_/);

    await page.getByRole("link", { name: receiver.url }).click();
    await press(page, "Send a test");
    await page.getByRole("link", { name: "webhook.test" }).click();
    const attempts = page.getByRole("table", { name: "Attempts" }).getByText("HTTP 200");
    await attempts.waitFor();
    await expectAccessible(page);
    await press(page, "Resend");
    await attempts.nth(1).waitFor();
    expect(receiver.received).toHaveLength(2);
    await submit(page, "Close");

    await choose(page, "More actions", "Rotate secret");
    await press(page, "Rotate secret");
    expect(await secrets(page)).not.toContain(secret);
    await choose(page, "More actions", "Delete");
    await submit(page, "Delete");
    await page.getByText("No webhooks").waitFor();
  });

  test.each([
    [
      "a lab's reviewer",
      "reviewer",
      false,
      [
        "Test packages",
        "Priorities",
        "Limit sets",
        "Report formats",
        "Methods",
        "Instruments and lots",
        "Sums",
        "Compound aliases",
        "Regulator",
        "Metrc",
        "Audit export",
      ],
    ],
    ["a client's viewer", "viewer", true, []],
  ] as const)("%s is offered only what the role allows", async (_who, role, ofClient, offered) => {
    const lab = await service.newLab();
    const page = await open(
      await newPerson(service, lab, role, ofClient ? { clientId: lab.client.id } : {}),
      "/settings",
    );
    await settled(page);
    const sections = page.getByRole("navigation", { name: "Settings" }).getByRole("link");
    expect(await sections.allInnerTexts()).toEqual([...offered, "Your account"]);
    expect(await page.getByRole("button", { name: /^New/ }).count()).toBe(0);
    for (const path of ["people", "keys", "webhooks"]) {
      await page.goto(`/settings/${path}`);
      await page.getByText("Your role does not allow this").waitFor();
    }
  });

  test("on a phone every page is accessible, and markup stays text", async () => {
    const lab = await service.newLab({ name: MARKUP, disclaimer: MARKUP, license_number: MARKUP });
    const admin = await newPerson(service, lab, "admin", { name: MARKUP });
    const named = { name: MARKUP, description: MARKUP };
    const { limit_set } = await lab.ok.post("/v0/labs/limitsets", {
      ...named,
      limits: [{ ...LEAD, limit_text: MARKUP }],
    });
    await lab.ok.post("/v0/labs/testpackages", { ...named, limit_set_ids: limit_set.id });
    const parts = [{ name: "lead", factor: "1" }];
    await lab.ok.post("/v0/labs/sums", { name: "own", display_name: MARKUP, category: "metals", parts });
    await lab.ok.post("/v0/labs/aliases", { printed: MARKUP, compound: "lead" });
    await lab.newKey({ name: MARKUP });
    const hook = await subscribe(lab, undefined, (response) => response.end(MARKUP));
    const { delivery } = await lab.ok.post(`${hook.path}/test`);
    await hook.settled();

    const page = await open(admin, "/settings", PHONE);
    const withText = [
      "packages",
      "limits",
      `limits/${limit_set.id}`,
      "aliases",
      "sums",
      "people",
      "keys",
      "account",
      `webhooks/${hook.webhook.id}?delivery=${delivery.id}`,
    ];
    for (const path of [...withText, "profile", "certificates", "rules", "regulator", "audit", "webhooks"]) {
      await page.goto(`/settings/${path}`);
      if (withText.includes(path)) await page.getByRole("main").getByText(MARKUP).first().waitFor();
      await expectAccessible(page);
      expect(await page.locator(".injected").count(), path).toBe(0);
    }
  }, 240_000);
});
