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
