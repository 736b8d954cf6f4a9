import { randomBytes } from "node:crypto";
import { actorKey } from "../../platform/actor.ts";
import { invalidFields, invalidRequest, notFound } from "../../platform/api-error.ts";
import type { ETAG } from "../../platform/http/envelope.ts";
import type { Changes } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import { type Attachment, isPrivate, registerFile } from "../attachments/attachments.ts";
import type { Holder } from "./holders.ts";
import { KIND_RULES, MEASURES } from "./kinds.ts";

/** A file whose bytes are in the store. */
export type NewFile = Omit<Attachment, "id" | "draft" | "date_created" | "uploaded_by">;

type Candidate = Pick<Attachment, "kind" | "signatory_name" | keyof typeof MEASURES>;

/** Refuses a file that the record has no room for. Gives the file that it would replace, if any. */
export function requireRoom(holder: Holder, candidate: Candidate): Attachment | undefined {
  const { kind, signatory_name } = candidate;
  if (!isPrivate(candidate)) holder.requireOpen?.();
  const { plural, replaces, maxCount, maxTotals } = KIND_RULES[kind];
  const ofKind = holder.files.filter((file) => file.kind === kind);
  const replaced = replaces ? ofKind.find((file) => file.signatory_name === signatory_name) : undefined;
  const staying = ofKind.filter((file) => file !== replaced);

  if (staying.length >= maxCount) {
    throw invalidFields({
      file: [`This ${holder.subject} has ${maxCount} ${plural}, which is the limit. Remove one first.`],
    });
  }
  for (const measure of Object.keys(MEASURES) as (keyof typeof MEASURES)[]) {
    const { unit, per } = MEASURES[measure];
    const most = maxTotals?.[measure] ?? Number.POSITIVE_INFINITY;
    if ([...staying, candidate].reduce((total, file) => total + (file[measure] ?? 0), 0) > most * per) {
      const limit = `The ${plural} of one ${holder.subject} may hold ${most} ${unit} together.`;
      throw invalidFields({ file: [`${limit} Choose a smaller file, or remove another.`] });
    }
  }
  return replaced;
}

export async function attach(
  change: Change,
  holder: Holder,
  received: NewFile,
  { first = false }: { first?: boolean | undefined } = {},
): Promise<{ file: Attachment; [ETAG]?: string }> {
  const replaced = requireRoom(holder, received);
  const file: Attachment = {
    id: randomBytes(8).toString("hex"),
    ...received,
    draft: KIND_RULES[received.kind].draft,
    date_created: change.now,
    uploaded_by: actorKey(change.actor),
  };
  await registerFile(change.db, change.labId, file.sha256);
  audit(change, holder, "file_uploaded", file, { from: replaced?.filename ?? null, to: file.filename });
  const others = holder.files.filter((other) => other !== replaced);
  const files = first ? [file, ...others] : [...others, file];
  return { file, ...(await holder.save(change, files, seenBy(file))) };
}

/** The bytes stay in the store, where another attachment or a published certificate may be using them. */
export async function detach(change: Change, holder: Holder, fileId: string): Promise<{ [ETAG]?: string }> {
  const file = holder.files.find(({ id }) => id === fileId);
  if (!file) throw notFound("file");
  if (KIND_RULES[file.kind].draft && !file.draft) {
    throw invalidRequest(
      `${file.filename} has been published. To take it from the client, withdraw the sample.`,
    );
  }
  audit(change, holder, "file_removed", file, { from: file.filename, to: null });
  return holder.save(
    change,
    holder.files.filter((other) => other !== file),
    seenBy(file),
  );
}

function seenBy(file: Attachment): "lab" | "both" {
  return file.draft || isPrivate(file) ? "lab" : "both";
}

function audit(change: Change, holder: Holder, verb: string, file: Attachment, names: Changes[string]): void {
  const { id: file_id, kind, filename, sha256, size, signatory_name, person_id } = file;
  const details = { file_id, kind, filename, sha256, size, signatory_name, person_id };
  const facts = { id: holder.id, changes: { [kind]: names }, details };
  change.audit(
    "name" in holder
      ? { ...facts, action: `${holder.subject}.${verb}`, subject: { name: holder.name } }
      : { ...facts, action: `${holder.subject}.${verb}` },
  );
}
