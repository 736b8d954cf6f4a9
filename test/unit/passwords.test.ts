import { expect, test } from "vitest";
import { newPassword } from "../../src/lab/accounts/people/passwords.ts";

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
