import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { expectAccessible, PHONE, useConsole } from "../support/browser.ts";
import { gummy, TEN_SERVINGS } from "../support/gummy.ts";
import { lead } from "../support/lab.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson, newSigner, PASSWORD } from "../support/people.ts";
import { metals, newBatch, newMethod } from "../support/quality.ts";
import { assay } from "../support/results.ts";

const MARKUP = '<img src=x onerror="alert(1)">';

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const card = (page: Page, name: string) =>
  page.locator(".card").filter({ has: page.getByRole("heading", { name }) });

describe.skipIf(!CHROMIUM)("reviewing", () => {
  const { service, open } = useConsole();

  async function scene(settings = {}) {
    const lab = await service.newLab(settings);
    const id = await lab.newSample();
    return { lab, id, reviewer: await newPerson(service, lab, "reviewer"), path: `/samples/${id}/review` };
  }

  test("a label claim has its own verdict, apart from a limit that fails", async () => {
    const { lab, reviewer } = await scene();
    const label_claims = [{ name: "d9_thc", value: "10", units: "mg/serving", tolerance: "10" }];
    const id = await lab.newSample({ ...TEN_SERVINGS, label_claims });
    await lab.submit(id, gummy({ limit_per_container: "100" }));
    const table = card(await open(reviewer, `/samples/${id}/review`), "Cannabinoids");
    await table.getByRole("row", { name: /104.00 mg\/container.*Fail/ }).waitFor();
    expect(await table.getByRole("row", { name: /Label: / }).innerText()).toMatch(/4.00\s%\s+Pass/);
  });

  test("an amendment shows its failure, its changes, and what is wrong with its certificate and filing", async () => {
    const { lab, id, reviewer, path } = await scene({ regulator: "or", license_number: "LAB-1" });
    await lab.submit(id, lead(100), { publish_data: true });
    await lab.ok.patch(`/v0/labs/sample/${id}`, { batch_id: "B-𓀀" });
    const { info_fields, compounds } = lead(640).metals;
    await lab.submit(id, {
      metals: {
        info_fields: { ...info_fields, method: MARKUP, date_tested: "2999-01-01" },
        compounds: [{ name: "mercury", finding: "below_loq", loq: "200", limit: "100" }, ...compounds],
      },
    });

    const page = await open(reviewer, path);
    const attention = card(page, "Needs attention");
    await attention.getByText("“Date tested” 2999-01-01 is in the future").waitFor();
    expect(await attention.locator("tbody tr").allInnerTexts()).toEqual([
      expect.stringMatching(/Lead\s+640 ppb\s+500\s+Fail/),
      expect.stringMatching(/Mercury.*Undecided/s),
    ]);
    const changes = card(page, "Changes since version 1");
    await changes.getByRole("row", { name: /Lead.*100 ppb Pass 640 ppb Fail/ }).waitFor();
    await changes.getByText(`Method: none → ${MARKUP}`).waitFor();
    await changes.getByText("none → B-𓀀").waitFor();
    await card(page, "Draft certificate").getByRole("alert").getByText("U+13000").waitFor();
    await page.locator(".notice", { hasText: "would stop the filing" }).getByText("Mercury").waitFor();
    const link = await page.getByRole("link", { name: "Open PDF" }).getAttribute("href");
    expect((await page.request.get(String(link))).headers()["content-type"]).toBe("application/pdf");
    await expectAccessible(page);
    await page.setViewportSize(PHONE.viewport);
    await expectAccessible(page);
  });

  test("only what was looked at is published, and it can be withdrawn with a reason", async () => {
    const { lab, id, reviewer, path } = await scene();
    await lab.submit(id, lead(100));
    const page = await open(reviewer, path);
    await page.getByText("No failures and no warnings").waitFor();
    await button(page, "Publish").click();
    await lab.submit(id, lead(640));
    await button(page, "Publish now").click();
    await page.getByText("Nothing was done").waitFor();
    // The page has the new tag by now, and must not use it for results that it has not shown.
    const [again] = await Promise.all([
      page.waitForResponse(/publish$/),
      button(page, "Publish now").click(),
    ]);
    expect(again.status()).toBe(412);
    expect((await lab.read(id)).lab_data).toBeNull();

    await button(page, "Cancel").click();
    expect(await button(page, "Publish").isDisabled()).toBe(true);
    await button(page, "Show the latest").click();
    await button(page, "Publish").click();
    await page.getByRole("dialog").getByText("It will be issued as Fail").waitFor();
    await expectAccessible(page);
    await button(page, "Publish now").click();
    await page.getByText("Published version 1").waitFor();
    expect((await lab.read(id)).lab_data).toMatchObject({ revision: 2, status: 2 });

    await button(page, "Withdraw").click();
    await page.getByLabel("Reason").fill(MARKUP);
    await button(page, "Withdraw now").click();
    await page.getByText("Version 1 was withdrawn").waitFor();
    await card(page, "Audit trail").getByText(MARKUP).waitFor();
    expect((await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample.lab_data).toBeNull();

    await page.getByRole("link", { name: "Go to the results" }).click();
    await page.getByText("No results yet").waitFor();
    expect(await page.getByLabel("Lead result").count()).toBe(0);
    await button(page, "Bring them back").click();
    await page.getByText("Saved as revision 3").waitFor();
    await page.getByRole("link", { name: "Go to review" }).click();
    await card(page, "Changes since version 1 (withdrawn)").getByText("the same results").waitFor();
  });

  test.each([false, true])(
    "a withdrawal takes its results out of the draft, unless they are kept: %s",
    async (keeps) => {
      const { lab, id, reviewer, path } = await scene();
      await lab.submit(id, lead(100), { publish_data: true });
      await lab.ok.patch(`/v0/labs/sample/${id}/test_results`, {
        test_results: { categories: { metals: assay("ppb", { mercury: "3" }) } },
      });
      const page = await open(reviewer, path);
      await button(page, "Withdraw").click();
      await page.getByLabel("Reason").fill("Wrong jar");
      await page.getByLabel("Keep the withdrawn results in the draft").setChecked(keeps);
      await button(page, "Withdraw now").click();
      await page.getByText("The client sees no results yet").waitFor();

      await page.goto(`/samples/${id}/results`);
      await page.getByLabel("Mercury result").fill("4");
      if (!keeps) {
        expect(await page.getByLabel("Lead result").count()).toBe(0);
        await button(page, "Bring them back").click();
      }
      expect(await page.getByLabel("Lead result").inputValue()).toBe("100");
      expect(await page.getByLabel("Mercury result").inputValue()).toBe("4");
      await button(page, "Bring them back").waitFor({ state: "detached" });
    },
  );

  test("a reviewer judges again, approves, and reissues with the reasons that are owed", async () => {
    const { lab, id, path } = await scene();
    await lab.ok.patch(`/v0/labs/sample/${id}`, TEN_SERVINGS);
    const solvents = assay("ppm", { benzene: "900" });
    await lab.submit(id, { ...gummy({ limit_per_container: "110" }), solvents }, { publish_data: true });
    await lab.ok.patch(`/v0/labs/sample/${id}`, { servings_per_container: 20 });
    await lab.ok.patch("/v0/labs/lab", { require_approval: true });

    const page = await open(await newSigner(service, lab), path);
    await page.getByText("The published certificate is suspended").waitFor();
    await card(page, "Checks").getByText("Cannabinoids has not been approved.").waitFor();
    await button(page, "Judge again").click();
    await button(page, "Make the draft").click();
    await page.getByText("Revision 2, judged again").waitFor();

    await button(page, "Approve").click();
    await page.getByLabel("Your password").fill("not the password");
    await button(page, "Sign and approve").click();
    await page.getByText(/This is not your.* password/).waitFor();
    await page.getByLabel("Your password").fill(PASSWORD);
    await button(page, "Sign and approve").click();
    await card(page, "Approvals").getByText("Residual Solvents. Reviewed and approved").waitFor();

    await button(page, "Publish").click();
    await page
      .getByRole("dialog")
      .getByText("Residual Solvents found Benzene, with no limit")
      .last()
      .waitFor();
    await page.getByLabel("Why is a new version issued").fill("The tin holds 20");
    await expectAccessible(page);
    await button(page, "Publish now").click();
    await page.getByText("Published version 2").waitFor();
    await card(page, "Audit trail").getByText("The tin holds 20").waitFor();
    expect(await lab.read(id)).toMatchObject({ status: 2, needs_reissue: false });
  });

  test("an R&D sample says so, and a stale certificate leads to its review and its batch", async () => {
    const { lab, id, reviewer } = await scene();
    await lab.ok.patch(`/v0/labs/sample/${id}`, { purpose: "r_and_d" });
    await (await newBatch(lab, await newMethod(lab), [id])).run();
    await lab.submit(id, metals({ lead: "0.1" }), { publish_data: true });
    await lab.ok.patch(`/v0/labs/sample/${id}`, { name: "Renamed" });

    const page = await open(reviewer, `/samples/${id}`);
    await page.getByText("Not for compliance").waitFor();
    await page.locator(".notice", { hasText: "no longer matches" }).getByRole("link").click();
    await card(page, "Checks").waitFor();
    await card(page, "Quality control").getByRole("link", { name: "Metals by ICP-MS" }).click();
    await page.getByText("Every control passed").waitFor();
  });

  test("whoever may not publish sees why", async () => {
    const { lab, id, reviewer, path } = await scene({ require_review: true });
    const page = await open(await newPerson(service, lab, "analyst"), path, PHONE);
    await page.getByText("Nothing to review yet").waitFor();
    await reviewer.ok.post(`/v0/labs/sample/${id}/test_results`, { test_results: { categories: lead(1) } });
    await lab.ok.patch(`/v0/labs/sample/${id}/test_results`, {
      test_results: { categories: { metals: assay("ppb", { mercury: "3" }) } },
    });
    await page.reload();
    await page.getByText("Your role is analyst").waitFor();
    expect(await button(page, "Publish").isDisabled()).toBe(true);

    await reviewer.signIn(page.context());
    await page.reload();
    await page.getByText("the lab requires someone else to approve and publish it").waitFor();
    expect(await button(page, "Publish").isDisabled()).toBe(true);
    await card(page, "Approvals").getByText("someone else must approve it").waitFor();
    expect(await button(page, "Approve").count()).toBe(0);

    const other = await lab.newSample();
    await lab.submit(other, lead(2));
    await page.setViewportSize({ width: 1360, height: 860 });
    await page.goto("/samples");
    for (const each of [id, other])
      await page.getByRole("row").filter({ hasText: each }).getByRole("checkbox").check();
    await button(page, "Approve").click();
    await page.getByText("Approve all assays of 1 sample?").waitFor();
    await page.locator(".notice", { hasText: "since you worked on them" }).getByText(id).waitFor();
    await button(page, "Cancel").click();
    await button(page, "Publish").click();
    await page.getByText("Publish 1 sample?").waitFor();
  });
});
