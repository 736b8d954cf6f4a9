import { z } from "zod";
import { boolean, integer } from "../../platform/forms/scalars.ts";
import { filled, recordId, shortText } from "../../platform/forms/text.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { wordsFor } from "../../rules/records/words.ts";
import { ownerOfSignature } from "../accounts/signatories.ts";
import { type Attachment, attachmentSchema, attachmentView } from "../attachments/attachments.ts";
import { EQUIPMENT_KINDS } from "../methods/equipment/tables.ts";
import { attach, detach, requireRoom } from "./attach.ts";
import { equipmentHolder, type FindHolder, labHolder, orderHolder, sampleHolder } from "./holders.ts";
import { titlesOf } from "./inspection/formats.ts";
import { KIND_RULES, type Kind } from "./kinds.ts";
import { receiveFile } from "./receive.ts";

/** What the file routes of one kind of record have in common. */
interface Place extends Pick<Route, "path" | "permission" | "conditional"> {
  params: Record<string, z.ZodType<string | number>>;
  holder(params: Record<string, string | number>, ifMatch?: string): FindHolder;
}

type Text = Pick<Route, "name" | "summary" | "description">;

const SAMPLE: Place = {
  path: "/v0/labs/sample/{sample_id}",
  params: { sample_id: recordId },
  permission: "results.submit",
  conditional: true,
  holder: ({ sample_id }, ifMatch) => sampleHolder(String(sample_id), ifMatch),
};
const ORDER: Place = {
  path: "/v0/labs/order/{id}",
  params: { id: recordId },
  permission: "orders.write",
  holder: ({ id }) => orderHolder(String(id)),
};
const LAB: Place = { path: "/v0/labs/lab", params: {}, permission: "settings.manage", holder: labHolder };

const signatory_name = filled(shortText).trim().describe("As results give it in `signatory_name`");

const person_id = integer
  .describe(
    "Whose it is, which only an admin can choose. By default it stays whose it was, or goes to the one person of that name",
  )
  .optional();

const set_cover_image = boolean
  .describe("Puts the picture first, which makes it the certificate's photo")
  .optional();

const FORM_FIELDS = { signatory_name, person_id, set_cover_image };
const FORMS: Partial<Record<Kind, Partial<typeof FORM_FIELDS>>> = {
  signature: { signatory_name, person_id },
  image: { set_cover_image },
};

function uploadRoute({ holder, path, ...place }: Place, kind: Kind, text: Text): Route {
  const { formats, takesAny } = KIND_RULES[kind];
  return route({
    ...place,
    ...text,
    method: "POST",
    path: `${path}/${kind}`,
    tag: "Files",
    form: (FORMS[kind] ?? {}) as typeof FORM_FIELDS,
    file: { description: takesAny ? "A file of any type" : `A ${titlesOf(formats)} file` },
    answer: { file: attachmentSchema },
    async handle({ db, caller, params, form, file: upload, ifMatch, write, services }) {
      const { signatory_name, set_cover_image: first } = form;
      const findHolder = holder(params, ifMatch);
      // Checked again under the lock. This keeps a file that will be refused out of the store.
      requireRoom(await findHolder(db, caller), { kind, size: upload.size, signatory_name });
      const received = await receiveFile(services, upload, kind, caller.labId);
      return write(async (change) => {
        const record = await findHolder(change.db, change);
        const person_id =
          kind === "signature" ? await ownerOfSignature(change, signatory_name, form.person_id) : undefined;
        const { file, ...etag } = await attach(
          change,
          record,
          { ...received, signatory_name, person_id },
          { first },
        );
        return { file: attachmentView(file, services.links, record.target(file)), ...etag };
      });
    },
  });
}

function listRoute({ holder, path, params }: Place, text: Text): Route {
  return route({
    ...text,
    method: "GET",
    path: `${path}/files`,
    tag: "Files",
    permission: "read",
    params,
    answer: { files: z.array(attachmentSchema) },
    async handle({ db, caller, params, services }) {
      const { files, target } = await holder(params)(db, caller);
      return { files: newestFirst(files).map((file) => attachmentView(file, services.links, target(file))) };
    },
  });
}

function newestFirst(files: readonly Attachment[]): Attachment[] {
  return files.toReversed().sort((a, b) => b.date_created.localeCompare(a.date_created));
}

function removeRoute({ holder, path, params, ...place }: Place, text: Text): Route {
  return route({
    ...place,
    ...text,
    method: "DELETE",
    path: `${path}/file/{file_id}`,
    tag: "Files",
    params: { ...params, file_id: recordId },
    answer: {},
    handle: ({ params, ifMatch, write }) =>
      write(async (change) =>
        detach(change, await holder(params, ifMatch)(change.db, change), params.file_id),
      ),
  });
}

function attachmentRoute(noun: string, place: Place): Route {
  const { title, one } = wordsFor({ noun });
  return uploadRoute(place, "attachment", {
    name: `upload${title}Attachment`,
    summary: `Attach a private file to ${one}`,
    description: "Only the lab sees it.",
  });
}

/** For a record that has no other files. */
export function privateFileRoutes(noun: string, place: Place): Route[] {
  const { title, one } = wordsFor({ noun });
  return [
    attachmentRoute(noun, place),
    listRoute(place, { name: `list${title}Files`, summary: `List ${one}'s attachments` }),
    removeRoute(place, { name: `remove${title}File`, summary: `Remove ${one}'s attachment` }),
  ];
}

export const fileRoutes: Route[] = [
  uploadRoute(SAMPLE, "coa", {
    name: "uploadCoa",
    summary: "Upload a certificate of the lab's own",
    description:
      "It stands in for the generated one and replaces an earlier draft. The client sees it once the sample is published.",
  }),
  uploadRoute(SAMPLE, "coa_addition", {
    name: "uploadCoaAddition",
    summary: "Upload an addition to a certificate",
    description: "It is appended to the generated certificate, and is a draft until the sample is published.",
  }),
  uploadRoute(SAMPLE, "image", {
    name: "uploadSampleImage",
    summary: "Upload a picture of a sample",
    description: "The client sees it at once. The first is the certificate's photo.",
  }),
  attachmentRoute("sample", SAMPLE),
  listRoute(SAMPLE, { name: "listSampleFiles", summary: "List a sample's uploads, drafts included" }),
  removeRoute(SAMPLE, {
    name: "removeSampleFile",
    summary: "Remove a sample's draft file, picture or attachment",
  }),

  uploadRoute(ORDER, "document", {
    name: "uploadOrderDocument",
    summary: "Upload a document for an order",
    description: "The client sees it at once.",
  }),
  attachmentRoute("order", ORDER),
  listRoute(ORDER, { name: "listOrderFiles", summary: "List an order's documents and attachments" }),
  removeRoute(ORDER, { name: "removeOrderFile", summary: "Remove an order's document or attachment" }),

  ...EQUIPMENT_KINDS.flatMap((kind) =>
    privateFileRoutes(kind, {
      path: `/v0/labs/${kind}/{id}`,
      params: { id: integer },
      permission: "settings.manage",
      holder: ({ id }) => equipmentHolder(kind, Number(id)),
    }),
  ),

  uploadRoute(LAB, "logo", { name: "uploadLogo", summary: "Set the lab's logo" }),
  uploadRoute(LAB, "accreditation_mark", {
    name: "uploadAccreditationMark",
    summary: "Set the accreditation mark that certificates show",
  }),
  uploadRoute(LAB, "signature", {
    name: "uploadSignature",
    summary: "Set a signatory's signature image",
    description:
      "Certificates show it where its owner approved or published, or where a key that `signs_as` that name submitted.",
  }),
  listRoute(LAB, {
    name: "listLabFiles",
    summary: "List the lab's logo, accreditation mark and signature images",
  }),
  removeRoute(LAB, {
    name: "removeLabFile",
    summary: "Remove the logo, the accreditation mark or a signature image",
  }),
];
