import { systemOf } from "../../../platform/actor.ts";
import { acrossLabs } from "../../../platform/database/scoped.ts";
import { createRateLimit } from "../../../platform/http/traffic/rate-limit.ts";
import type { Services } from "../../../platform/services.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { issueSignInLink, type SignInLink } from "./links.ts";
import type { PersonRow } from "./tables.ts";

declare module "../../../platform/writer/change.ts" {
  interface Events {
    /** The link is encrypted already, so that no subscriber can store it readable. */
    "person.link_to_mail": { person: PersonRow; sealedUrl: string; expires: string };
  }
}

/** Any client's admin can invite, and must not be able to send bulk mail in the lab's name. */
const byAdmins = createRateLimit(100, "emailed links for one organization", 3600);

/** Makes a link on an admin's request, and emails it to its person if mail is on. */
export async function issueAndMailLink(
  change: Change,
  services: Services,
  person: PersonRow,
): Promise<{ link: SignInLink; emailed: boolean }> {
  const emailed = services.mailer !== null;
  if (emailed) await byAdmins.count(`${change.labId} ${change.clientId}`);
  const link = await issueSignInLink(change, services.links.origin(), person);
  if (emailed) mailLink(change, services, person, link);
  return { link, emailed };
}

/** Only for accounts that have a password: otherwise it would revive an invitation that expired or was voided. */
export async function mailResetLinks(services: Services, email: string): Promise<void> {
  const accounts = await acrossLabs(services.database.read)
    .selectFrom("people")
    .selectAll()
    .where("email", "=", email)
    .where("password_hash", "is not", null)
    .execute();
  for (const person of accounts) {
    await services.writer.write(systemOf(person.lab_id), async (change) => {
      if (!change.lab.enabled) return;
      mailLink(change, services, person, await issueSignInLink(change, services.links.origin(), person));
    });
  }
}

function mailLink(change: Change, { vault }: Services, person: PersonRow, link: SignInLink): void {
  change.emit({
    type: "person.link_to_mail",
    person,
    sealedUrl: vault.seal(link.url),
    expires: link.date_expires,
  });
}
