import { expect, test } from "vitest";
import { shownVerdict } from "../../../src/rules/results/shown.ts";

test.each([
  ["a failing result", { status: 2 }, {}, 2],
  ["a total that is marked out of range", { status: 1 }, { totalthc_outsidelimitrange: true }, 2],
  ["an undecided result", { status: 3, undecided: "It could be either." }, {}, 3],
  ["a passing result", { status: 1 }, {}, 1],
])("a Pass that an earlier release stored over %s", (_case, row, info_fields, verdict) => {
  const stored: any = {
    status: 1,
    info_fields,
    compounds: [{ name: "lead", display_name: "Lead", ...row }],
    totals: [],
  };
  expect(shownVerdict(stored)).toBe(verdict);
});
