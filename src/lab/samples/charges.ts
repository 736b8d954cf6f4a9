import { fromJson, toJson } from "../../platform/database/json.ts";
import { priceFor, sumOfPrices, withSurcharge } from "../../rules/samples/prices.ts";
import { clientBilling } from "../accounts/profile.ts";
import type { ClientRow } from "../accounts/tables.ts";
import type { TestPackageRow } from "../methods/tables.ts";
import { isProficiency } from "./details/purpose.ts";
import type { SampleRow } from "./tables.ts";
import { packageIdsOf } from "./tests/sample-tests.ts";

type Priced = Pick<SampleRow, "test_packages" | "prices" | "priority">;

/** The client's prices as the packages are ordered. A package that `sample` has already keeps the price that it had. */
export function frozenPrices(
  client: ClientRow,
  packages: readonly TestPackageRow[],
  sample?: SampleRow,
): SampleRow["prices"] {
  const kept = sample ? packageIdsOf(sample) : [];
  const earlier = sample ? fromJson(sample.prices) : {};
  const billing = clientBilling(client);
  const prices = packages.map((row) => [
    row.id,
    kept.includes(row.id) ? earlier[row.id] : priceFor(billing, row),
  ]);
  return toJson(Object.fromEntries(prices.filter(([, price]) => price)));
}

/** What each of a sample's packages costs, with its priority's surcharge. */
export function chargesOf(sample: Priced): { name: string; price: string | null }[] {
  const prices = fromJson(sample.prices);
  const surcharge = sample.priority && fromJson(sample.priority).surcharge_percent;
  return fromJson(sample.test_packages).map(({ id, name }) => {
    const price = prices[id];
    return { name, price: price ? withSurcharge(price, surcharge) : null };
  });
}

export function priceOf(sample: Priced & Pick<SampleRow, "fields">): string | null {
  return isProficiency(sample) ? null : sumOfPrices(chargesOf(sample).map(({ price }) => price));
}
