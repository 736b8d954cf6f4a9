// A signature image is stored under a name, but belongs to a person: names repeat, and an admin can change them.

import { requirePermission, wholeLab } from "../../platform/actor.ts";
import { invalidFields } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { ownedBy } from "../../platform/database/scoped.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import type { Attachment } from "../attachments/attachments.ts";

/** The lab's signature images by signatory, oldest first. */
export function storedSignatures(lab: LabRow): Map<string, Attachment> {
  const files = fromJson(lab.files).filter((file) => file.kind === "signature");
  return new Map(files.map((file) => [file.signatory_name ?? "", file]));
}

/** Of several, the one under the person's present name, or else the newest. */
export function signatureOf(lab: LabRow, person: { id: number; name: string }): Attachment | undefined {
  const own = [...storedSignatures(lab).values()].filter(({ person_id }) => person_id === person.id);
  return own.find((file) => file.signatory_name === person.name.trim()) ?? own.at(-1);
}

/** Whose a new image is: whom an admin chose, or else the owner of the one that it replaces, or else the name's. */
export async function ownerOfSignature(
  change: Change,
  name: string,
  chosen: number | undefined,
): Promise<number | undefined> {
  const staff = await staffOf(change);
  const onStaff = (id: number | undefined) => staff.find((person) => person.id === id)?.id;
  if (chosen === undefined)
    return onStaff(storedSignatures(change.lab).get(name)?.person_id) ?? soleBearer(staff, name);
  requirePermission(change.actor, "accounts.manage");
  if (!onStaff(chosen)) throw invalidFields({ person_id: ["Choose one of the lab's own people."] });
  return chosen;
}

/** Gives a newly invited person an image that was stored under their name and is nobody's yet. */
export async function claimSignature(change: Change, name: string): Promise<void> {
  const waiting = storedSignatures(change.lab).get(name.trim());
  if (!waiting || waiting.person_id !== undefined) return;
  const person_id = soleBearer(await staffOf(change), name.trim());
  if (person_id === undefined) return;
  const files = fromJson(change.lab.files).map((file) =>
    file.id === waiting.id ? { ...file, person_id } : file,
  );
  await change.updateLab({ files: toJson(files) });
  change.audit({ action: "person.signature_assigned", id: person_id, details: { file_id: waiting.id } });
}

/** The keys that may now sign in this name, each as `key:id`. */
export async function keysSigningAs(db: Db, labId: number, name: string): Promise<string[]> {
  const keys = await ownedBy(db, wholeLab(labId))
    .selectFrom("api_keys")
    .select(["id", "signs_as"])
    .where("signs_as", "is not", null)
    .where("revoked_at", "is", null)
    .execute();
  return keys.filter(({ signs_as }) => signs_as?.split("\n").includes(name)).map(({ id }) => `key:${id}`);
}

function staffOf({ db, labId }: Change): Promise<{ id: number; name: string }[]> {
  return ownedBy(db, wholeLab(labId)).selectFrom("people").select(["id", "name"]).execute();
}

function soleBearer(staff: readonly { id: number; name: string }[], name: string): number | undefined {
  const bearers = staff.filter((person) => person.name.trim() === name);
  return bearers.length === 1 ? bearers[0]?.id : undefined;
}
