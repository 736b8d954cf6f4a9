import type { BrowserContext } from "playwright-core";

/** 5 Mbit/s each way, and 80 ms to the server and back. */
const LINE = { offline: false, latency: 80, downloadThroughput: 625_000, uploadThroughput: 625_000 };
const KEYS = 40;

const find = (selector: string, text: string) =>
  `[...document.querySelectorAll(${JSON.stringify(selector)})].find((it) => it.textContent.includes(${JSON.stringify(text)}))`;

/** Opens a page over a slow line. It is watched at every frame, since Playwright's locators wait in long steps. */
export async function openSlowly(context: BrowserContext, path: string) {
  const page = await context.newPage();
  const devTools = await context.newCDPSession(page);
  let bytes = 0;
  devTools.on("Network.loadingFinished", ({ encodedDataLength }) => {
    bytes += encodedDataLength;
  });
  await devTools.send("Network.enable");
  await devTools.send("Network.emulateNetworkConditions", LINE);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.goto(path, { waitUntil: "networkidle" });

  async function until(expression: string): Promise<void> {
    await page.waitForFunction(`Boolean(${expression})`).catch(async (cause) => {
      throw new Error(`Never true: ${expression}\n${await page.innerText("body")}`, { cause });
    });
  }

  async function busyMs(): Promise<number> {
    const { metrics } = await devTools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN);
  }

  return {
    page,
    bytes: () => bytes,
    /** Waits until it is there, and nothing is loading. */
    shows: (selector: string, text = "") =>
      until(`${find(selector, text)} && !${find(".loading, [aria-busy=true]", "")}`),
    lacks: (selector: string) => until(`!${find(selector, "")}`),
    press: (selector: string, text = "") =>
      until(`((it) => it && !it.click())(${find(`${selector}:not(:disabled, [aria-disabled=true])`, text)})`),
    /** The time that the page works for each key that is typed in a cell. */
    async keyMs(cell: string): Promise<number> {
      await page.fill(cell, "0.0");
      await page.waitForTimeout(1500);
      const before = await busyMs();
      for (let key = 0; key < KEYS; key++)
        await page.keyboard.press(key % 2 ? "Backspace" : "1", { delay: 50 });
      return ((await busyMs()) - before) / KEYS;
    },
    [Symbol.asyncDispose]: () => page.close(),
  };
}
