import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { startDemo } from "../../src/demo/start-demo.ts";
import { expectAccessible, PHONE, useConsole } from "../support/browser.ts";
import { CHROMIUM } from "../support/machine.ts";
import { tokenIn, useMailServer } from "../support/mail.ts";
import { newEmail, newPerson, PASSWORD } from "../support/people.ts";
import { codeOf } from "../support/second-factor.ts";
import { eventually } from "../support/webhooks.ts";

describe.skipIf(!CHROMIUM)("a lab's director", () => {
  const smtp = useMailServer();
  const { service, open } = useConsole(smtp.options);

  test("lands on the month's plots, and follows one to its samples", async () => {
    await startDemo(service.services);
    const page = await open(await newPerson(service, { id: 1 }, "reviewer"), "/", { colorScheme: "dark" });
    await page.waitForURL("/dashboard");
    await page.getByLabel("Period").selectOption("Last 6 months");
    await page.getByRole("heading", { name: /by week/ }).waitFor();
    await page.locator(".chart svg").nth(9).waitFor();
    expect(await page.getByLabel("From", { exact: true }).count()).toBe(1);
    await expectAccessible(page);

    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Figures as CSV" }).click();
    expect(await readFile(await (await download).path(), "utf8")).toContain(
      "failures_by_compound,Myclobutanil",
    );

    const card = page.locator("section", { hasText: "Failure rate by compound" });
    await card.getByText("Show the figures").click();
    const failed = await card
      .getByRole("row", { name: /Myclobutanil/ })
      .getByRole("link")
      .last()
      .innerText();
    await page.setViewportSize(PHONE.viewport);
    await expectAccessible(page);
    await card.locator("svg a", { hasText: "Myclobutanil" }).first().click();
    await page.locator(".row-link").first().waitFor();
    expect(await page.locator(".row-link").count()).toBe(Number(failed));
    await page.locator(".row-link").first().click();
    await page.waitForURL(/samples\/\d/);
  });

  test("requires a second factor, which a reset by email does not get round", async () => {
    const lab = await service.newLab();
    const email = newEmail();
    await (await newPerson(service, lab, "admin")).ok.post("/v0/labs/people", {
      name: "Dee",
      email,
      role: "admin",
    });
    await lab.ok.patch("/v0/labs/lab", { require_second_factor: true });
    await eventually(() => expect(smtp.to(email)).toHaveLength(1));
    const page = await open(null, `/set-password#${tokenIn(smtp.to(email)[0].text)}`);
    const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
    async function choosePassword() {
      await page.getByLabel("New password").fill(PASSWORD);
      await page.getByLabel("Repeat it").fill(PASSWORD);
    }
    await choosePassword();
    await press("Set password and sign in");

    await page.getByLabel("Your password").fill(PASSWORD);
    await press("Continue");
    const secret = await page.locator(".copy-box code").innerText();
    await expectAccessible(page);
    await page.getByLabel("Code", { exact: true }).fill(codeOf(secret));
    await press("Turn on");
    const [recovery = ""] = (await page.locator("pre").innerText()).split("\n");
    await press("I have kept them");
    await page.waitForURL("/dashboard");

    await page.context().clearCookies();
    await page.goto("/sign-in");
    await page.getByRole("link", { name: "Forgot your password?" }).click();
    await page.getByRole("heading", { name: "Forgot your password?" }).waitFor();
    await page.getByLabel("Email").fill(email);
    await press("Email me a link");
    await page.getByText("Check your email").waitFor();
    await eventually(() => expect(smtp.to(email)).toHaveLength(2));
    await page.goto(`/set-password#${tokenIn(smtp.to(email)[1].text)}`);
    await choosePassword();
    await page.getByLabel("Code").fill(recovery);
    await press("Set password and sign in");
    await page.waitForURL("/dashboard");

    await page.context().clearCookies();
    await page.goto("/sign-in?next=/settings/email");
    await page.getByLabel("Email").fill(email);
    await page.getByLabel("Password").fill(PASSWORD);
    await press("Sign in");
    await page.getByLabel("Code").fill(codeOf(secret, 1));
    await press("Sign in");

    smtp.refusals.set(email, () => [550, "Mailbox is full"]);
    await press("Send a test");
    await press("Send");
    await page.getByText("550 Mailbox is full").waitFor();
    await page.goto("/");
    await page.getByText(`An email to ${email} was not delivered`).waitFor();

    await page.goto(`/clients/${lab.client.id}`);
    await press("New contact");
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("Name").fill("Pat");
    await dialog.getByLabel("Email").fill("pat@example.com");
    await dialog.getByLabel("Received").uncheck();
    await dialog.getByRole("button", { name: "Add contact" }).click();
    await page.getByText("Rejected · Published or amended · Withdrawn").waitFor();
  });
});
