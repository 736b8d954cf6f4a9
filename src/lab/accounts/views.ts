import { z } from "zod";
import { fromJson } from "../../platform/database/json.ts";
import { etagField, etagFrom } from "../../platform/http/if-match.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { type Attachment, attachmentSchema, attachmentView } from "../attachments/attachments.ts";
import type { Links } from "../attachments/links.ts";
import {
  customFields,
  customFieldsSchema,
  labProfile,
  labProfileSchema,
  labSettings,
  labSettingsSchema,
} from "./profile.ts";

export const publicLabSchema = z
  .object({
    id: z.int(),
    code: z.string(),
    ...labProfileSchema.shape,
    hidden_type_ids: labSettingsSchema.shape.hidden_type_ids,
    logo: attachmentSchema.nullable(),
  })
  .meta({ id: "PublicLab", description: "A lab as its clients see it" });

export const labSchema = z
  .object({
    ...publicLabSchema.shape,
    ...labSettingsSchema.shape,
    custom_fields: customFieldsSchema,
    accreditation_mark: attachmentSchema.nullable(),
    signatures: z.array(attachmentSchema),
    etag: etagField,
  })
  .meta({ id: "Lab" });

export function publicLabView(
  lab: LabRow,
  links: Links,
  clientId?: number,
): z.output<typeof publicLabSchema> {
  const [logo = null] = labFiles(lab, "logo", links, clientId);
  return {
    id: lab.id,
    code: lab.code,
    ...labProfile(lab),
    hidden_type_ids: labSettings(lab).hidden_type_ids,
    logo,
  };
}

export function labView(lab: LabRow, links: Links): z.output<typeof labSchema> {
  return {
    ...publicLabView(lab, links),
    ...labSettings(lab),
    custom_fields: customFields(lab),
    accreditation_mark: labFiles(lab, "accreditation_mark", links)[0] ?? null,
    signatures: labFiles(lab, "signature", links),
    etag: labTag(lab),
  };
}

export function labTag({ id, profile, settings }: LabRow): string {
  return etagFrom("lab", id, profile, settings);
}

function labFiles(
  lab: LabRow,
  kind: Attachment["kind"],
  links: Links,
  clientId?: number,
): z.output<typeof attachmentSchema>[] {
  return fromJson(lab.files)
    .filter((file) => file.kind === kind)
    .map((file) =>
      attachmentView(file, links, { labId: lab.id, kind: "lab_file", fileId: file.id, clientId }),
    );
}
