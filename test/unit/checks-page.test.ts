import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CHECKS } from "../../src/rules/checks/checks.ts";

test("docs/publishing.md lists every check as the table of checks words it", () => {
  const lines = readFileSync("docs/publishing.md", "utf8").split("\n");
  const rows = Object.entries(CHECKS).map(
    ([code, { when, holds }]) => `| \`${code}\` | ${when} |${holds ? ` ${holds}` : ""} |`,
  );
  expect(rows.filter((row) => !lines.includes(row))).toEqual([]);
});
