import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { createApi } from "../support/api.ts";
import { expectAccessible, PHONE, useConsole } from "../support/browser.ts";
import { CHROMIUM } from "../support/machine.ts";
import { FROM_CONSOLE, newEmail, newPerson } from "../support/people.ts";
import { startReceiver } from "../support/receiver.ts";

const PASSWORD = "a made-up passphrase";

describe.skipIf(!CHROMIUM)("signing in", () => {
  const { service, open } = useConsole();
  const visitor = createApi(() => service.url, null, FROM_CONSOLE);

  async function invite(email = newEmail()) {
    const lab = await service.newLab();
    const admin = await newPerson(service, lab, "admin");
    const { link } = await admin.ok.post("/v0/labs/people", {
      email,
      name: "<i>Chemist</i>",
      role: "analyst",
    });
    return { lab, email, url: link.url as string };
  }

  async function join(email?: string) {
    const invited = await invite(email);
    await visitor.ok.post("/v0/session/link/password", {
      token: invited.url.split("#")[1],
      password: PASSWORD,
    });
    return invited;
  }

  async function signIn(page: Page, email: string, password = PASSWORD) {
    await page.getByLabel("Email").fill(email);
    await page.getByLabel("Password").fill(password);
    await page.keyboard.press("Enter");
  }

  async function choosePassword(page: Page, password: string, repeated = password) {
    await page.getByLabel("New password").fill(password);
    await page.getByLabel("Repeat it").fill(repeated);
    await page.keyboard.press("Enter");
  }

  test("an invitation sets a password once, on a phone", async () => {
    const { url } = await invite();
    const page = await open(null, url, PHONE);
    await page.getByText("For <i>Chemist</i> at").waitFor();
    await choosePassword(page, PASSWORD, "something else");
    await page.getByText("The two passwords differ").waitFor();
    await choosePassword(page, "short");
    await page.getByText("Use at least 12 characters").waitFor();
    await expectAccessible(page);

    await choosePassword(page, PASSWORD);
    await page.waitForURL("/samples");
    await page.goto(url);
    await page.getByRole("heading", { name: "This link no longer works" }).waitFor();
  });

  test("a shared address waits for the sign-in, and a password can be changed there", async () => {
    const { email } = await join();
    const page = await open(null, "/settings/account");
    await signIn(page, email, "not the passphrase");
    await page.getByText("The email or password is wrong").waitFor();
    await expectAccessible(page);
    await signIn(page, email);
    await page.waitForURL("/settings/account");

    const sessions = page.getByRole("table", { name: "Sessions" }).locator("tbody tr");
    await sessions.nth(1).waitFor();
    await page.getByLabel("Current password").fill(PASSWORD);
    await choosePassword(page, "a newer passphrase");
    await page.getByText("Password changed").waitFor();
    expect(await sessions.allInnerTexts()).toEqual([expect.stringContaining("This one")]);

    await sessions.getByRole("button", { name: "Sign out" }).click();
    await page.getByRole("heading", { name: "Sign in to Assay" }).waitFor();
  });

  test("someone in two labs chooses one", async () => {
    const { email } = await join();
    const { lab } = await join(email);
    const page = await open(null, "/settings/account");
    await signIn(page, email);
    await page.getByLabel("Organization").selectOption({ label: `Test Lab ${lab.code}` });
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.getByText(`Analyst at Test Lab ${lab.code}`).waitFor();
  });

  test("the page to go on to is never another site's", async () => {
    const viewer = await newPerson(service, await service.newLab(), "viewer");
    const elsewhere = await startReceiver();
    for (const next of [elsewhere.url, `//127.0.0.1:${elsewhere.port}`]) {
      const page = await open(viewer, "/settings/account");
      await page.route(
        (url) => url.pathname.startsWith("//"),
        (route) => route.fulfill({ body: "" }),
      );
      await page.goto(`/sign-in?${new URLSearchParams({ next })}`, { waitUntil: "commit" });
      await page.waitForURL(({ pathname }) => pathname !== "/sign-in");
      expect(new URL(page.url()).origin).toBe(service.url);
    }
    expect(elsewhere.received).toEqual([]);
  });
});
