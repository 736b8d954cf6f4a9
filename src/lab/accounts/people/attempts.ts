import ipaddr from "ipaddr.js";
import { createRateLimit } from "../../../platform/http/traffic/rate-limit.ts";

const WINDOW_SECONDS = 300;

const fromAddresses = createRateLimit(100, "sign-in attempts from one address", WINDOW_SECONDS);
const onAccounts = createRateLimit(10, "password attempts for one email", WINDOW_SECONDS);
const resets = createRateLimit(5, "password resets for one email", 3600);

/** An IPv6 address counts with its /64, which one machine commonly has to itself. */
export async function countAttemptFrom(address: string): Promise<void> {
  const parsed = ipaddr.isValid(address) ? ipaddr.process(address) : address;
  await fromAddresses.count(
    parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(":") : String(parsed),
  );
}

/** Successes count too: a password is tried on every account with this email, and may match only one. */
export async function countAttemptOn(email: string): Promise<void> {
  await onAccounts.count(email);
}

/** For a password that was right for the one account that it was tried on. */
export async function refundAttemptOn(email: string): Promise<void> {
  await onAccounts.refund(email);
}

/** Counts an unknown email too, so that the rate limit does not reveal which addresses have accounts. */
export async function countResetOf(email: string): Promise<void> {
  await resets.count(email);
}
