import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BUILT_IN_CATALOG } from "../../src/rules/catalog/catalog.ts";
import { checkLimits } from "../../src/rules/results/limits/check-limits.ts";
import { LIMIT_PACKS } from "../../src/rules/states/packs/limit-packs.ts";

const DATA = new URL("../../../shared/data/", import.meta.url);

/** The products of the data that each pack covers, besides `all`. */
const PRODUCTS: Record<string, RegExp> = {
  "ca-flower": /^(inhalable|flower_or_preroll)$/,
  "ca-pre-roll": /^inhalable$|preroll/,
  "ca-inhalable": /^inhalable$|^product/,
  "ca-solid-edible": /^(other|solid_edible)$|^product/,
  "ca-tincture": /^other$|^product_or_preroll(_except_topical)?$/,
  "ca-topical": /^(other|product_or_preroll)$/,
  "ca-other": /^other$|^product/,
  "wa-unprocessed-plant": /^unprocessed/,
  "wa-processed-plant": /^processed/,
  "la-medical-plant": /^medical$/,
  "la-medical-product": /^medical/,
  "la-hemp-product": /^hemp_except/,
  "la-hemp-topical": /^hemp_except_flower$/,
  "mn-medical-flower": /^medical/,
  "nd-medical-concentrate": /^medical(_concentrate)?$/,
  "nd-medical-product": /^medical(_product)?$/,
  "ut-medical": /^medical$/,
};

test.each(LIMIT_PACKS)("$id is a valid set that says where it is from and what it lacks", (pack) => {
  expect(checkLimits(pack.limits, BUILT_IN_CATALOG)).toEqual({ ok: true, limits: pack.limits });
  expect(pack.lacks.length).toBeGreaterThan(0);
  expect(pack.source.includes("second-hand")).toBe(pack.second_hand);
});

test.skipIf(!existsSync(DATA)).each(LIMIT_PACKS.filter(({ state }) => state !== "us"))(
  "$id has just the limits that were read for it (reference data)",
  (pack) => {
    const rows = ["state-limits.tsv", "state-limits-secondary.tsv"].flatMap((file) =>
      readFileSync(new URL(file, DATA), "utf8")
        .trim()
        .split(/\r?\n/)
        .slice(1)
        .map((line) => line.split("\t")),
    );
    const expected = rows.flatMap(
      ([state, from, until, product, category, name, , limit, units, rule, citation]) => {
        if (state.toLowerCase() !== pack.state || !(product === "all" || PRODUCTS[pack.id].test(product)))
          return [];
        // Washington's present solvent table is known only in part.
        if (state === "WA" && category === "solvents") return [];
        const figure = category === "foreign_matter" ? "words" : `${limit || "0"} ${units}`;
        return [category, name, figure, rule === "below", from, until, citation].join("|");
      },
    );
    const shipped = pack.limits
      .filter(({ no_limit }) => !no_limit)
      .map((entry) => {
        const figure = entry.limit === undefined ? "words" : `${entry.limit} ${entry.units}`;
        const inclusive = entry.option_limit_greater_than_or_equal === true;
        return [
          entry.category,
          entry.name,
          figure,
          inclusive,
          entry.valid_from,
          entry.valid_until,
          entry.citation,
        ].join("|");
      });
    expect(shipped.toSorted()).toEqual(expected.toSorted());
  },
);
