import type { Catalog } from "../../../../src/rules/catalog/compound.ts";
import { storedPayload } from "../../../../src/rules/results/figures/payload.ts";
import type { Finding } from "../../../../src/rules/results/lab-data.ts";
import { isAbsent, type Scalar } from "../../../../src/rules/results/read-values.ts";
import { FINDING_WORDS } from "../../../../src/rules/results/words.ts";
import type { Keys } from "./cells.ts";
import { addressOf, type Cells, PRESENCE, SKIP_COA } from "./cells.ts";

/** Spreads a revision's results into cells. A dilution goes to the rows that it was for, and so to no later result. */
export function savedCells(submitted: string, catalog: Catalog, skipsCoa = false): Cells {
  const cells = new Map<string, Scalar>(skipsCoa ? [[SKIP_COA, true]] : []);

  function put(category: string, compound: string, keys: Keys): void {
    cells.set(addressOf(category, compound, PRESENCE), true);
    for (const [key, value] of Object.entries(keys)) {
      if (!isAbsent(value)) cells.set(addressOf(category, compound, key), value);
    }
  }

  for (const [category, { info_fields, compounds }] of Object.entries(storedPayload(submitted).categories)) {
    const { extra_dilution: shared, ...info } = info_fields;
    put(category, "", info);
    for (const { name, finding, extra_dilution: own, ...keys } of compounds ?? []) {
      if (!isAbsent(finding)) keys.value = FINDING_WORDS[finding as Finding];
      const dilution = own || shared;
      if (!isAbsent(keys.value) && dilution && Number(dilution) !== 1) keys.extra_dilution = dilution;
      put(category, catalog.find(String(name))?.name ?? String(name), keys);
    }
  }
  return cells;
}
