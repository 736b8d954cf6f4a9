import { scryptSync } from "node:crypto";
import { expect, test } from "vitest";
import { hashPassword, matchingHashes, newPassword } from "../../src/lab/accounts/people/passwords.ts";

const CHEAP = `scrypt$16$1$1$salt$${scryptSync("caf\u00e9", "salt", 32, { N: 16, r: 1, p: 1 }).toString("hex")}`;

test("a hash is checked at the cost that it was made with, however an accent is typed", async () => {
  expect(await matchingHashes("cafe\u0301", [CHEAP])).toEqual([CHEAP]);
  expect(await matchingHashes("cafe", [CHEAP])).toEqual([]);
});

test("a salt is shared only with a sibling of today's cost", async () => {
  const first = await hashPassword("one", [CHEAP]);
  const [sibling, stranger] = await Promise.all([hashPassword("two", [first]), hashPassword("one", [])]);
  const saltOf = (hash: string) => hash.split("$")[4];
  expect(first).toMatch(/^scrypt\$16384\$8\$5\$[0-9a-f]{32}\$/);
  expect(saltOf(sibling)).toBe(saltOf(first));
  expect(saltOf(stranger)).not.toBe(saltOf(first));
});

test("past 32 passwords in hand the rest are turned away, until there is room again", async () => {
  const checks = await Promise.allSettled(Array.from({ length: 34 }, () => matchingHashes("x", [CHEAP])));
  expect(checks.filter(({ status }) => status === "rejected")).toMatchObject([
    { reason: { status: 503 } },
    { reason: { status: 503 } },
  ]);
  expect(await matchingHashes("caf\u00e9", [CHEAP])).toEqual([CHEAP]);
});

test.each([
  ["password1234", false],
  ["Sunshine2027!", false],
  ["footballfootball", false],
  ["sunshine on a pipette", true],
  ["x8#40192-77!03551", true],
])("%s is taken as a password: %s", (password, isTaken) => {
  expect(newPassword.safeParse(password).success).toBe(isTaken);
});

test("a password that is too long is not searched for a common one, which would take minutes at 2 MiB", () => {
  const { error } = newPassword.safeParse("football".repeat(100));
  expect(error?.issues.map(({ message }) => message)).toEqual([expect.stringContaining("at most")]);
});
