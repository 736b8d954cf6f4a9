/** An amount in the lab's own currency, as decimal text. */
export const PRICE = /^\d{1,9}(\.\d{1,2})?$/;

/** In hundredths: of the currency for an amount, and of a percent for a percentage. */
function hundredths(text: string): bigint {
  const [whole, part = ""] = text.split(".");
  return BigInt(`${whole}${part.padEnd(2, "0")}`);
}

function amountOf(cents: bigint): string {
  return `${cents / 100n}.${String(cents % 100n).padStart(2, "0")}`;
}

/** An exact sum with two decimals, or null for no prices. */
export function sumOfPrices(prices: readonly (string | null | undefined)[]): string | null {
  const known = prices.flatMap((price) => price ?? []);
  return known.length === 0 ? null : amountOf(known.reduce((sum, price) => sum + hundredths(price), 0n));
}

/** Half a cent rounds up. */
function adjusted(price: string, sign: 1n | -1n, percent: string | null | undefined): string {
  return amountOf((hundredths(price) * (10_000n + sign * hundredths(percent ?? "0")) + 5_000n) / 10_000n);
}

interface ClientPrices {
  discount_percent: string | null;
  prices: Record<string, string>;
}

/** The client's own price for a package, or else the list price less its discount. */
export function priceFor(
  client: ClientPrices,
  { id, price }: { id: number; price: string | null },
): string | null {
  return sumOfPrices([client.prices[id] ?? (price && adjusted(price, -1n, client.discount_percent))]);
}

export function withSurcharge(price: string, percent: string | null | undefined): string {
  return adjusted(price, 1n, percent);
}
