import { expect, test } from "vitest";
import { BUILT_IN_CATALOG } from "../../../src/rules/catalog/catalog.ts";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import { ASSAY_CATEGORIES } from "../../../src/rules/catalog/category-names.ts";
import { WARNINGS } from "../../../src/rules/results/remarks.ts";
import { formulaOf, formulaText } from "../../../src/rules/results/totals/formulas.ts";
import { contextWith } from "../../support/results.ts";

const code = (...names: readonly string[]) => names.map((name) => `\`${name}\``).join(", ");
const table = (head: string[], rows: unknown[][]) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

const categories = ASSAY_CATEGORIES.map((name) => {
  const { units, defaults } = CATEGORIES[name];
  return [code(name), code(...units), defaults && code(defaults.units), defaults?.digits];
});

const totals = BUILT_IN_CATALOG.compounds.flatMap((compound) => {
  const formula = formulaOf(compound, contextWith());
  if (!formula) return [];
  const given = compound.members
    ? "with all its members"
    : formula.kind === "dry"
      ? "with the moisture"
      : "always";
  const onRequest = formula.onRequest || compound.members?.length === 1;
  return [
    [
      code(compound.name),
      compound.category,
      formulaText(formula, BUILT_IN_CATALOG),
      onRequest ? "no" : given,
    ],
  ];
});

const page = `# Categories, totals and warnings

<!-- Generated from the tables in src/rules/catalog and src/rules/results. To update: npx vitest run categories-page -u -->

Look up the units that an assay takes, the formula of a total, or the meaning of a warning. [Results](results.md) says
how to submit.

## Categories

The default unit applies only with the lab setting \`assume_default_units\`. The default digits are decimal places.

${table(["Category", "Units", "Default unit", "Default digits"], categories)}

One more category, \`general\`, has no compounds and holds what concerns the whole sample, such as a footnote.

## Fields

The [API reference](api.md) describes every info field of a category, under a schema such as \`MetalsSubmission\`, and
every key of a compound, under \`SubmittedCompound\`. Clients never see the \`notes\` fields, the QC ids,
\`regulatornotes\` or the [\`tracker_*\` fields](regulator.md#the-report).

## Totals and groups

Any of these is given when it is listed among the compounds or has a limit in a limit set.

${table(["Name", "Category", "Formula", "Given unasked"], totals)}

## Warnings

${table(
  ["Code", "When"],
  Object.entries(WARNINGS).map(([name, when]) => [code(name), when]),
)}
`;

test("docs/categories.md is what the tables say", async () => {
  await expect(page).toMatchFileSnapshot("../../../docs/categories.md");
});
