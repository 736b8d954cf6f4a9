import { z } from "zod";
import { ownedBy } from "../../../platform/database/scoped.ts";
import { pageAnswer, pageFields, readPage } from "../../../platform/forms/paging.ts";
import { integer } from "../../../platform/forms/scalars.ts";
import { etagField } from "../../../platform/http/if-match.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import type { Side } from "../../../platform/http/sides.ts";
import { createKey, editKey, keySettingsSchema, keyTag, revokeKey, settingsOf } from "../keys.ts";
import type { KeyRow } from "../tables.ts";
import { chosenOwner, OWNER_FIELDS } from "./chosen-owner.ts";

const keySchema = z
  .object({
    id: z.int(),
    client_id: z.int().nullable(),
    name: z.string().nullable(),
    hint: z.string().describe("The key's first characters"),
    signing: z.boolean(),
    read_only: z.boolean(),
    allow_from: z.array(z.string()),
    signs_as: z.string().nullable(),
    date_created: z.string(),
    date_last_used: z.string().nullable().describe("To within a minute"),
    date_revoked: z.string().nullable(),
    etag: etagField,
  })
  .meta({ id: "ApiKey" });

const common = { tag: "API keys", permission: "accounts.manage" } as const;

export function keyRoutes({ audience, root, own }: Side): Route[] {
  const ownerField = OWNER_FIELDS[audience];
  return [
    route({
      ...common,
      name: `list${own}Keys`,
      method: "GET",
      path: `${root}/keys`,
      summary: "List API keys",
      query: { ...ownerField, ...pageFields },
      answer: { keys: z.array(keySchema), ...pageAnswer },
      async handle({ db, caller, query }) {
        const owner = await chosenOwner(db, caller, query.client_id);
        const keys = ownedBy(db, owner).selectFrom("api_keys").selectAll();
        const { items, paging } = await readPage(keys, "id", (key) => key.id, query);
        return { keys: items.map(keyView), ...paging };
      },
    }),
    route({
      ...common,
      name: `create${own}Key`,
      method: "POST",
      path: `${root}/keys`,
      summary: "Make an API key",
      description: "The key and its secret are shown only in this answer.",
      form: { ...keySettingsSchema.shape, ...ownerField },
      answer: { key: keySchema, api_key: z.string(), api_secret: z.string() },
      handle: ({ write, form: { client_id, ...settings }, services }) =>
        write(async (change) => {
          const { clientId } = await chosenOwner(change.db, change, client_id);
          const { row, ...credentials } = await createKey(change, services.vault, clientId, settings);
          return { key: keyView(row), ...credentials };
        }),
    }),
    route({
      ...common,
      name: `edit${own}Key`,
      method: "PATCH",
      path: `${root}/key/{id}`,
      summary: "Change an API key's settings",
      params: { id: integer },
      form: keySettingsSchema.shape,
      answer: { key: keySchema },
      conditional: true,
      handle: ({ write, params, form, ifMatch }) =>
        write(async (change) => ({ key: keyView(await editKey(change, params.id, form, ifMatch)) })),
    }),
    route({
      ...common,
      name: `revoke${own}Key`,
      method: "DELETE",
      path: `${root}/key/{id}`,
      summary: "Revoke an API key permanently",
      params: { id: integer },
      answer: { key: keySchema },
      handle: ({ write, params }) =>
        write(async (change) => ({ key: keyView(await revokeKey(change, params.id)) })),
    }),
  ];
}

function keyView(key: KeyRow): z.output<typeof keySchema> {
  return {
    id: key.id,
    client_id: key.client_id,
    hint: key.key_hint,
    ...settingsOf(key),
    date_created: key.created_at,
    date_last_used: key.last_used_at,
    date_revoked: key.revoked_at,
    etag: keyTag(key),
  };
}
