import type { FastifyRequest } from "fastify";
import type { Caller } from "../../../platform/actor.ts";
import { invalidFields } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { shortText } from "../../../platform/forms/text.ts";
import type { Store } from "../../../platform/store.ts";
import { countAttemptOn, refundAttemptOn } from "./attempts.ts";
import { callerOf } from "./caller-of.ts";
import { sessionHashOf } from "./cookie.ts";
import { matchingHashes } from "./passwords.ts";
import { getPerson } from "./people.ts";
import { hasSecondFactor, spendCode } from "./second-factor.ts";
import type { PersonRow } from "./tables.ts";

/**
 * A code works only once, so it covers all of a session's signatures for this long. Each still needs the
 * password.
 */
const SIGNING_RUN_MS = 10 * 60_000;

export const codeField = shortText
  .describe("From the authenticator app, or a recovery code. Needed by someone who has a second factor")
  .optional();

/** The signed-in person, if this is their password. Only wrong ones count toward the limit on attempts. */
export async function confirmPassword(
  db: Db,
  caller: Caller,
  password: string,
  field = "password",
): Promise<PersonRow> {
  const person = await getPerson(db, caller, Number(caller.actor.id));
  await countAttemptOn(person.email);
  const matches = await matchingHashes(password, person.password_hash ? [person.password_hash] : []);
  if (matches.length === 0) throw invalidFields({ [field]: ["This is not your password."] });
  await refundAttemptOn(person.email);
  return person;
}

/** Uses up a code in a write of its own, or throws. Someone without a second factor needs none. */
export async function confirmCode({ writer, vault }: Store, person: PersonRow, code?: string): Promise<void> {
  if (!hasSecondFactor(person)) return;
  const refusal = await writer.write(callerOf(person), async (change) =>
    spendCode(change, vault, await getPerson(change.db, change, person.id), code),
  );
  if (refusal) throw refusal;
}

/** As `confirmCode`, for a signature. */
export async function confirmSigningCode(
  { writer, vault }: Store,
  request: FastifyRequest,
  person: PersonRow,
  code?: string,
): Promise<void> {
  if (!hasSecondFactor(person)) return;
  const tokenHash = sessionHashOf(request);
  const refusal = await writer.write(callerOf(person), async (change) => {
    const { db, now } = change;
    const inRun = await db
      .selectFrom("sessions")
      .select("id")
      .where("token_hash", "=", tokenHash)
      .where("signed_with_code_at", ">", new Date(Date.parse(now) - SIGNING_RUN_MS).toISOString())
      .executeTakeFirst();
    if (inRun) return null;
    const refusal = await spendCode(change, vault, await getPerson(db, change, person.id), code);
    if (refusal) return refusal;
    await db
      .updateTable("sessions")
      .set({ signed_with_code_at: now })
      .where("token_hash", "=", tokenHash)
      .execute();
    return null;
  });
  if (refusal) throw refusal;
}
