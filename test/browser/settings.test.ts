import { readFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { createApi } from "../support/api.ts";
import { expectAccessible, PHONE, settled } from "../support/browser.ts";
import { lead } from "../support/lab.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";
import { startReceiver } from "../support/receiver.ts";
import { choose, LEAD, press, submit, useSettings } from "../support/settings-pages.ts";
import { png } from "../support/uploads.ts";
import { subscribe } from "../support/webhooks.ts";

const MARKUP = '<img src=x class="injected">';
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
  const { service, open, asAdmin } = useSettings();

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
