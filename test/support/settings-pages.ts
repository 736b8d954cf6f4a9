import type { Page } from "playwright-core";
import { useConsole } from "./browser.ts";
import { newPerson } from "./people.ts";
import { LOOPBACK } from "./webhooks.ts";

export const LEAD = { category: "metals", name: "lead", units: "ppb", limit: "500" };

export const press = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true }).last().click();
export const closed = (page: Page) => page.getByRole("dialog").waitFor({ state: "detached" });

export async function choose(page: Page, menu: string, item: string) {
  await press(page, menu);
  await page.getByRole("menuitem", { name: item }).click();
}

export async function submit(page: Page, button: string) {
  await page.getByRole("dialog").getByRole("button", { name: button, exact: true }).click();
  await closed(page);
}

export function useSettings() {
  const { service, open } = useConsole({ outboundAllow: LOOPBACK });

  async function asAdmin(path: string) {
    const lab = await service.newLab();
    const admin = await newPerson(service, lab, "admin");
    return { lab, admin, page: await open(admin, `/settings/${path}`) };
  }

  return { service, open, asAdmin };
}
