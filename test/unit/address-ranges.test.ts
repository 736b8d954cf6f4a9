import { expect, test } from "vitest";
import { isAddressRange, isInRanges } from "../../src/lab/accounts/address-ranges.ts";

test.each([
  ["203.0.113.9", "203.0.113.0/24", true],
  ["::ffff:203.0.113.9", "203.0.113.9", true],
  ["203.0.113.9", "::ffff:203.0.113.9", true],
  ["::ffff:203.0.113.9", "::ffff:203.0.113.0/120", true],
  ["203.0.114.9", "::ffff:203.0.113.0/120", false],
  ["203.0.113.9", "::/0", false],
  ["2001:db8::1", "2001:db8::/32", true],
  ["2001:db8::1", "0.0.0.0/0", false],
  ["fe80::1%br-0", "fe80::/10", true],
])("%s is in %s: %s", (address, range, isIn) => {
  expect(isAddressRange(range)).toBe(true);
  expect(isInRanges(address, [range])).toBe(isIn);
});

test.each(["203.0.113", "203.0.113.0/33", "203.0.113.0/", "fe80::1%br-0"])("%s is no range", (text) => {
  expect(isAddressRange(text)).toBe(false);
});
