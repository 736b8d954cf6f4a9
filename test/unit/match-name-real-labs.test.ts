import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { BUILT_IN_CATALOG } from "../../src/rules/catalog/catalog.ts";
import type { AssayCategory } from "../../src/rules/catalog/category-names.ts";
import { matchName } from "../../src/rules/spreadsheets/compounds/match-name.ts";

const DATA = new URL("../../../shared/data/", import.meta.url);
const present = existsSync(DATA);

const lines = (file: string) => readFileSync(new URL(file, DATA), "utf8").trim().split(/\r?\n/);

/** Labels that describe a substance in place of naming it. */
const LABELS: Record<string, string> = {
  "Nerolidol peak 1 (isomer not stated)": "nerolidol_1",
  "Nerolidol peak 2 (isomer not stated)": "nerolidol_2",
  "Ocimene peak 1 (isomer not stated)": "ocimene_1",
  "Ocimene peak 2 (isomer not stated)": "ocimene_2",
};

/** Spellings that the data labels as one substance and the catalog keeps apart: a salt, and another measurement. */
const KEPT_APART: Record<string, string> = {
  "chlormequat chloride": "chlormequat_chloride",
  "loss on drying": "loss_on_drying",
};

function spellings() {
  return lines("analyte-spellings.tsv")
    .slice(1)
    .map((line) => {
      const [category, spelling = "", substance = ""] = line.split("\t");
      const options = { category: category as AssayCategory };
      const listed = LABELS[substance] ?? matchName(substance, BUILT_IN_CATALOG, options).compound?.name;
      return { spelling, substance, options, listed, right: KEPT_APART[spelling.toLowerCase()] ?? listed };
    });
}

describe.skipIf(!present)("names from real laboratories (reference data)", () => {
  it("finds every substance an entry of its own", () => {
    const entries = new Map(spellings().map(({ substance, listed }) => [substance, listed]));
    expect([...entries].filter(([, listed]) => !listed)).toEqual([]);
    expect(new Set(entries.values()).size).toBe(entries.size);
  });

  it.each([
    ["known", true],
    ["unknown", false],
  ])("matches nearly every spelling and none wrongly, with the category %s", (_, known) => {
    const outcomes = { right: 0, suggested: 0, unmatched: 0, wrong: [] as string[] };
    const rows = spellings();
    for (const { spelling, options, right } of rows) {
      const match = matchName(spelling, BUILT_IN_CATALOG, known ? options : {});
      if (!match.compound)
        outcomes[match.suggestions.some(({ name }) => name === right) ? "suggested" : "unmatched"]++;
      else if (match.compound.name === right) outcomes.right++;
      else outcomes.wrong.push(spelling);
    }
    console.info(`${rows.length} spellings:`, outcomes);
    expect(outcomes.wrong).toEqual([]);
    expect(outcomes.right / rows.length).toBeGreaterThan(0.96);
    expect(outcomes.unmatched / rows.length).toBeLessThan(0.01);
  });

  it("matches each compound of an HPLC export to the abbreviation that it starts with", () => {
    const names = lines("instruments/shimadzu-labsolutions.txt").flatMap(
      (line) => /^Name\t(.+)/.exec(line)?.[1] ?? [],
    );
    expect(names.map((name) => matchName(name, BUILT_IN_CATALOG).compound?.name).sort()).toEqual(
      "cbc cbd cbda cbdv cbg cbga cbn d8_thc d9_thc thca thcv".split(" "),
    );
  });

  it("lists every key that integrations already send as a canonical name of its category", () => {
    const rows = lines("compound-names.md").flatMap((line) => {
      const [, category, keys] = /^\| ([a-z_]+) \| ([a-z0-9_ ]+) \|$/.exec(line) ?? [];
      return keys ? [{ category: category as AssayCategory, keys: keys.split(" ") }] : [];
    });
    expect(rows).toHaveLength(13);
    for (const { category, keys } of rows) {
      expect(BUILT_IN_CATALOG.inCategory(category).map(({ name }) => name)).toEqual(
        expect.arrayContaining(keys),
      );
    }
  });
});
