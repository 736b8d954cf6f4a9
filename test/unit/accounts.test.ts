import { expect, test } from "vitest";
import { type Invoice, quickBooksFiles } from "../../src/lab/reports/invoices.ts";
import { priceFor, withSurcharge } from "../../src/rules/samples/prices.ts";
import { federalHolidays } from "../../src/rules/samples/working-days.ts";

test("prices are exact to the cent, and half a cent rounds up", () => {
  const less = (discount_percent: string, price: string | null) =>
    priceFor({ discount_percent, prices: {} }, { id: 1, price });
  // In floating point, 2.01 × 0.5 rounds to 1.00.
  expect([less("50", "2.01"), less("12.5", "99.99"), less("100", "5"), less("10", null)]).toEqual([
    "1.01",
    "87.49",
    "0.00",
    null,
  ]);
  expect(withSurcharge("999999999.99", "0.01")).toBe("1000099999.99");
});

test("federal holidays fall on the days that they are observed", () => {
  const days = "01-01 01-18 02-15 05-31 06-18 07-05 09-06 10-11 11-11 11-25 12-24";
  expect(federalHolidays(2027)).toEqual(days.split(" ").map((day) => `2027-${day}`));
  expect(federalHolidays(2028)[0]).toBe("2027-12-31");
});

function invoice(id: number, lines: number): Invoice {
  const line = { item: "Potency", description: "A sample", quantity: 1, rate: "0.10", day: "2027-01-04" };
  const client = { id, name: `Client ${id}`, terms_days: null } as Invoice["client"];
  return { month: "2027-01", client, poNumbers: [], lines: Array(lines).fill(line) };
}

test("a file for QuickBooks has whole invoices, at most 100, in at most 1,000 rows", () => {
  const sizes = (lengths: number[]) =>
    quickBooksFiles(lengths.map((lines, id) => invoice(id, lines))).map((file) => file.length);
  expect(sizes([])).toEqual([0]);
  expect(sizes(Array(201).fill(1))).toEqual([100, 100, 1]);
  expect(sizes([600, 399, 1, 999])).toEqual([999, 1, 999]);
  expect(quickBooksFiles([invoice(1, 1003)])).toMatchObject([
    [{ ItemQuantity: 1003, "*ItemAmount": "100.30" }],
  ]);
});
