import type { Warning } from "../../api/client.ts";

/** As many as one request takes. */
export const AT_ONCE = 100;
const MOST_SKIPS_NAMED = 3;

export function partsOf<Item>(items: readonly Item[], size = AT_ONCE): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, part) =>
    items.slice(part * size, (part + 1) * size),
  );
}

/** Does one thing to any number of samples. The warnings count those that were skipped, and name a few. */
export async function inParts(
  ids: string[],
  send: (sample_ids: string[]) => Promise<{ warnings: Warning[] }>,
): Promise<{ warnings: (Warning | string)[] }> {
  const all: Warning[] = [];
  for (const part of partsOf(ids)) all.push(...(await send(part)).warnings);
  const skips = all.filter(({ code }) => code === "sample_skipped");
  if (skips.length === 0) return { warnings: all };
  const named = skips.slice(0, MOST_SKIPS_NAMED);
  if (skips.length === ids.length)
    throw new Error(["Nothing was done.", ...named.map(({ message }) => message)].join(" "));
  const others = all.filter(({ code }) => code !== "sample_skipped");
  return {
    warnings: [`Skipped ${skips.length} of ${ids.length}.`, ...named, ...others],
  };
}
