import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { RULES, rulesAt } from "../../src/rules/checks/table.ts";

function absentFrom(page: string, rows: string[][]): string[] {
  const lines = readFileSync(page, "utf8").split("\n");
  const written = rows.map((cells) => `|${cells.map((cell) => (cell ? ` ${cell} |` : " |")).join("")}`);
  return written.filter((row) => !lines.includes(row));
}

test("docs/publishing.md lists every check as the table words it", () => {
  const rows = rulesAt("publishing").map(({ code, when, publishing }) => [`\`${code}\``, when, publishing]);
  expect(absentFrom("docs/publishing.md", rows)).toEqual([]);
});

test("docs/regulator.md lists every blocker as the table words it", () => {
  const rows = Object.entries(RULES)
    .filter(([, { report, metrc }]) => report || metrc)
    .map(([key, rule]) => {
      const cell = (gate: "report" | "metrc") =>
        rule[gate] &&
        `\`${rule.codes?.[gate] ?? key}\`${rule[gate] === "always" ? "" : `, for ${rule[gate]}`}`;
      return [rule.when, cell("report"), cell("metrc")];
    });
  expect(absentFrom("docs/regulator.md", rows)).toEqual([]);
});
