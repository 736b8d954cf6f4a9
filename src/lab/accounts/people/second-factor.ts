import { Secret, TOTP } from "otpauth";
import { ApiError, invalidFields, invalidRequest } from "../../../platform/api-error.ts";
import { fromJson, toJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Vault } from "../../../platform/secrets/vault.ts";
import type { Change } from "../../../platform/writer/change.ts";
import type { LabRow } from "../../../platform/writer/tables.ts";
import { labSettings } from "../profile.ts";
import { endSessions } from "./sessions.ts";
import type { PersonRow } from "./tables.ts";
import { hashToken } from "./tokens.ts";

const RECOVERY_CODES = 10;
const WRONG_CODES_ALLOWED = 5;
const WRONG_CODES_AT_MOST = 100;
const LOCK_MINUTES = 15;
const UNLOCKED = { wrong_codes: 0, codes_locked_until: null };

export function hasSecondFactor(person: Pick<PersonRow, "sealed_code_secret">): boolean {
  return person.sealed_code_secret !== null;
}

/** A lab can require one of its staff, but not of its clients' people. */
export function isSecondFactorRequired(
  lab: Pick<LabRow, "settings">,
  person: Pick<PersonRow, "client_id">,
): boolean {
  return person.client_id === null && labSettings(lab).require_second_factor;
}

export function needsSecondFactor(
  lab: Pick<LabRow, "settings">,
  person: Pick<PersonRow, "client_id" | "sealed_code_secret">,
): boolean {
  return !hasSecondFactor(person) && isSecondFactorRequired(lab, person);
}

/** Makes a secret for an authenticator app. An earlier one goes on working until `confirmSetUp`. */
export async function beginSetUp(
  change: Change,
  vault: Vault,
  person: PersonRow,
  organization: string,
): Promise<{ secret: string; uri: string }> {
  // In an app's address a colon ends the issuer.
  const totp = new TOTP({ issuer: organization.replaceAll(":", " "), label: person.email });
  await save(change, person, { sealed_next_code_secret: vault.seal(totp.secret.base32) });
  return { secret: totp.secret.base32, uri: totp.toString() };
}

/** Turns the new secret on, once a code shows that the app has it. Gives the recovery codes. */
export async function confirmSetUp(
  change: Change,
  vault: Vault,
  person: PersonRow,
  code: string,
): Promise<string[]> {
  const sealed = person.sealed_next_code_secret;
  if (sealed === null) throw invalidRequest("Start the set-up first, to get a QR code.");
  const step = stepOf(vault.unseal(sealed), code, change.now);
  if (step === null) throw invalidFields({ code: ["This code is wrong. Check the clock of the phone."] });
  const columns = { sealed_code_secret: sealed, sealed_next_code_secret: null, last_code_step: step };
  await save(change, person, { ...columns, ...UNLOCKED });
  change.audit({ action: "person.second_factor_set", id: person.id });
  return replaceRecoveryCodes(change, person);
}

export async function replaceRecoveryCodes(change: Change, person: PersonRow): Promise<string[]> {
  const codes = Array.from({ length: RECOVERY_CODES }, () => new Secret({ size: 10 }).base32);
  await save(change, person, { recovery_hashes: toJson(codes.map(hashToken)) });
  change.audit({ action: "person.recovery_codes_made", id: person.id });
  return codes.map((code) => code.replace(/.{4}\B/g, "$&-"));
}

/** Also ends all the person's sessions except those to keep, since a lost phone may be signed in. */
export async function clearSecondFactor(
  change: Change,
  person: PersonRow,
  keptSessions: string[] = [],
): Promise<void> {
  if (!hasSecondFactor(person)) throw invalidRequest(`${person.name} has no second factor.`);
  const none = {
    sealed_code_secret: null,
    sealed_next_code_secret: null,
    recovery_hashes: toJson<string[]>([]),
  };
  await save(change, person, { ...none, ...UNLOCKED });
  await endSessions(change.db, person.id, keptSessions);
  change.audit({ action: "person.second_factor_cleared", id: person.id, details: { name: person.name } });
}

/**
 * Uses up an app's code or a recovery code. `person` must have been read under the lock.
 * A refusal is returned, not thrown, so that the count of wrong codes is committed.
 */
export async function spendCode(
  change: Change,
  vault: Vault,
  person: PersonRow,
  code: string | undefined,
): Promise<ApiError | null> {
  if (person.sealed_code_secret === null) return null;
  if (person.wrong_codes >= WRONG_CODES_AT_MOST) {
    const message = "Too many wrong codes in a row. Ask an admin to clear your second factor.";
    return new ApiError(429, "rate_limited", message);
  }
  const lockedMs = Date.parse(person.codes_locked_until ?? change.now) - Date.parse(change.now);
  if (lockedMs > 0) return locked(lockedMs);
  if (!code)
    return invalidFields({ code: ["Enter the code from your authenticator app, or a recovery code."] });

  const step = stepOf(vault.unseal(person.sealed_code_secret), code, change.now);
  if (step !== null && step > person.last_code_step) {
    await save(change, person, { last_code_step: step, ...UNLOCKED });
    return null;
  }
  const hashes = fromJson(person.recovery_hashes);
  const left = hashes.filter((hash) => hash !== hashToken(tidy(code)));
  if (left.length < hashes.length) {
    await save(change, person, { recovery_hashes: toJson(left), ...UNLOCKED });
    change.audit({ action: "person.recovery_code_used", id: person.id, details: { left: left.length } });
    return null;
  }
  await countWrongCode(change, person);
  return invalidFields({ code: ["This code is wrong or has been used. Wait for the app's next one."] });
}

/** Only a right code resets the count, so after the first lock each wrong one locks again. */
async function countWrongCode(change: Change, person: PersonRow): Promise<void> {
  const wrong_codes = person.wrong_codes + 1;
  if (wrong_codes < WRONG_CODES_ALLOWED) return save(change, person, { wrong_codes });
  const until = new Date(Date.parse(change.now) + LOCK_MINUTES * 60_000).toISOString();
  await save(change, person, { wrong_codes, codes_locked_until: until });
  change.audit({ action: "person.codes_locked", id: person.id, details: { wrong_codes, until } });
}

function locked(forMs: number): ApiError {
  const message = `Too many wrong codes. Try again in ${Math.ceil(forMs / 60_000)} min.`;
  const headers = { "retry-after": String(Math.ceil(forMs / 1000)) };
  return new ApiError(429, "rate_limited", message, { headers });
}

/** The 30-second step that a code belongs to, if that is this one or a neighbor. */
function stepOf(secret: string, code: string, now: string): number | null {
  const timestamp = Date.parse(now);
  const offset = new TOTP({ secret }).validate({ token: tidy(code), timestamp, window: 1 });
  return offset === null ? null : TOTP.counter({ timestamp }) + offset;
}

/** Apps show "123 456", and recovery codes are written in groups. */
function tidy(code: string): string {
  return code.replace(/[^a-z0-9]/gi, "").toUpperCase();
}

async function save({ db, labId }: Change, { id }: PersonRow, columns: Partial<PersonRow>): Promise<void> {
  await ofLab(db, labId).updateTable("people").set(columns).where("id", "=", id).execute();
}
