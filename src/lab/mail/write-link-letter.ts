import { ofLab } from "../../platform/database/scoped.ts";
import type { Services } from "../../platform/services.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { organizationView } from "../accounts/people/views.ts";
import { labProfile } from "../accounts/profile.ts";
import type { Content } from "./layout.ts";
import { type LinkLetter, subjectOf } from "./letter.ts";

/** Null once the link has been used, replaced or voided, or has expired. */
export async function writeLinkLetter(
  { database, vault }: Services,
  lab: LabRow,
  letter: LinkLetter,
): Promise<Content | null> {
  const person = await ofLab(database.read, lab.id)
    .selectFrom("people")
    .selectAll()
    .where((eb) => eb.and({ id: letter.person_id, link_expires_at: letter.expires }))
    .where("link_expires_at", ">", new Date().toISOString())
    .executeTakeFirst();
  if (!person) return null;

  const url = vault.unseal(letter.sealed_url);
  const { organisation_name, lab_name } = await organizationView(database.read, person);
  const account = person.client_id === null ? lab_name : `${organisation_name} at ${lab_name}`;
  const style = { dateStyle: "long", timeStyle: "long", timeZone: labProfile(lab).time_zone } as const;
  const worksOnce = `The link works once, until ${new Date(letter.expires).toLocaleString("en-US", style)}.`;
  const common = { to: letter.to, subject: subjectOf(letter) };
  if (letter.type === "invitation") {
    const lead = `You have been invited to sign in for ${account}.`;
    return { ...common, lead, action: { label: "Set your password", url }, notes: [worksOnce] };
  }
  return {
    ...common,
    lead: `Someone asked for a new password for your account with ${account}.`,
    action: { label: "Choose a new password", url },
    notes: [worksOnce, "If you did not ask for it, do nothing: your password stays as it is."],
  };
}
