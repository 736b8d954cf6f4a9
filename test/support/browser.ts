import { AxeBuilder } from "@axe-core/playwright";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import type { ServerOptions } from "../../src/server.ts";
import { CHROMIUM } from "./machine.ts";
import type { TestPerson } from "./people.ts";
import { useService } from "./service.ts";

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };

const DESKTOP = { viewport: { width: 1360, height: 860 }, locale: "en-US" };
/** The browser logs each refusal by the API and each answer that a test drops, which the console expects and shows. */
const REFUSAL =
  /^Failed to load resource: (the server responded with a status of 4\d\d|net::ERR_CONNECTION_RESET)/;

/**
 * Runs the service and a browser. A test fails if one of its pages throws,
 * logs an error, breaks the content security policy or asks another host for anything.
 */
export function useConsole(overrides: Partial<ServerOptions> = {}) {
  let browser: Browser;
  const faults: string[] = [];

  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
  });
  const service = useService(overrides);
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  /** Opens a path in a browser profile of its own, signed in as `person` unless that is null. */
  async function open(person: TestPerson | null, path = "/", options: BrowserContextOptions = {}) {
    const context = await browser.newContext({ ...DESKTOP, baseURL: service.url, ...options });
    context.setDefaultTimeout(30_000);
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => {
      const expected = REFUSAL.test(message.text()) && message.location().url.includes("/v0/");
      if (message.type() === "error" && !expected) faults.push(`${message.text()} ${message.location().url}`);
    });
    context.on("request", (request) => {
      const { protocol, origin } = new URL(request.url());
      if (protocol.startsWith("http") && origin !== service.url) faults.push(`Asked for ${request.url()}`);
    });
    await person?.signIn(context);
    const page = await context.newPage();
    await page.goto(path);
    return page;
  }

  return { service, open };
}

/** Waits until nothing on the page is loading. */
export async function settled(page: Page): Promise<void> {
  await page.locator("h1").first().waitFor({ state: "attached" });
  await page.locator(".loading, [aria-busy=true]").first().waitFor({ state: "detached" });
}

/** Fails on anything that axe calls serious or critical, and on a page that scrolls sideways. */
export async function expectAccessible(page: Page): Promise<void> {
  await settled(page);
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ iframes: false }).analyze();
  const grave = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect(grave, page.url()).toEqual([]);
  const overflow = await page.locator("html").evaluate((html) => html.scrollWidth - html.clientWidth);
  expect(overflow, `${page.url()} scrolls sideways`).toBe(0);
}

/** Types as a scanner does. The keys carry one time, so a busy machine cannot make them look like a person's. */
export async function scan(page: Page, code: string): Promise<void> {
  const devTools = await page.context().newCDPSession(page);
  const timestamp = Date.now() / 1000;
  const enter = { key: "Enter", text: "\r", windowsVirtualKeyCode: 13 };
  for (const key of [...[...code].map((key) => ({ key, text: key })), enter])
    await devTools.send("Input.dispatchKeyEvent", { type: "keyDown", timestamp, ...key });
}
