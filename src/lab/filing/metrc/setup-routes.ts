import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { invalidFields } from "../../../platform/api-error.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { jsonField } from "../../../platform/forms/json.ts";
import { pageAnswer, pageFields, readPage } from "../../../platform/forms/paging.ts";
import { boolean, integer } from "../../../platform/forms/scalars.ts";
import { clearable, filled, shortText } from "../../../platform/forms/text.ts";
import { ETAG } from "../../../platform/http/envelope.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import { type Suggestion, suggestTest } from "../../../rules/states/metrc/suggest.ts";
import { getLab } from "../../accounts/labs.ts";
import { aliasesFor } from "../../imports/aliases.ts";
import { readCatalog } from "../../reference/live-catalog.ts";
import { connect, refuseOnMetrcError } from "./connection.ts";
import { checkTests, confirmMapping, mappingView, sentTestSchema } from "./mappings.ts";
import { rehearse } from "./rehearsal.ts";
import {
  mappingSchema,
  optionsSchema,
  rehearsalSchema,
  settingsSchema,
  suggestionSchema,
} from "./schemas.ts";
import { editSettings, getSettings, settingsView } from "./settings.ts";

const MAX_NAMES = 2000;
const tag = "Metrc";
const permission = "settings.manage";

const key = clearable(filled(shortText).trim()).optional();
const baseUrl = shortText
  .trim()
  .refine((url) => !/[?#]/.test(url), "Give only the address, such as https://api-ca.metrc.com.")
  // Filings are tied to the address, so it must have one spelling.
  .overwrite((url) => (URL.parse(url)?.href ?? url).replace(/\/+$/, ""));

/** An oversized array is refused before its entries are looked at. */
function listOf<T>(entry: z.ZodType<T>): z.ZodType<T[]> {
  const message = `Send an array of at most ${MAX_NAMES}.`;
  return z.preprocess(
    (value) => (Array.isArray(value) && value.length > MAX_NAMES ? null : value),
    z.array(entry, message).max(MAX_NAMES),
  );
}

export const setupRoutes: Route[] = [
  route({
    name: "getMetrc",
    method: "GET",
    path: "/v0/labs/metrc",
    tag,
    summary: "Read the Metrc settings",
    permission: "read",
    answer: { metrc: settingsSchema },
    handle: async ({ db, caller }) => ({
      metrc: settingsView(await getSettings(db, caller.labId), await getLab(db, caller)),
    }),
  }),
  route({
    name: "editMetrc",
    method: "PATCH",
    path: "/v0/labs/metrc",
    tag,
    summary: "Edit the Metrc settings",
    description:
      "The keys are never read back, and must be sent again with a new address. A new address also resets `license_number` and `auto_file`, unless they are sent with it.",
    permission,
    form: {
      base_url: clearable(baseUrl)
        .describe("The state's API. Empty disconnects, and forgets the keys")
        .optional(),
      license_number: key.describe(
        "For a sandbox, which has its own. Empty uses the one in the lab's profile",
      ),
      vendor_key: key,
      user_key: key,
      auto_file: boolean.describe("Files each sample as it is published, if it has no blocker").optional(),
      ...optionsSchema.partial().shape,
    },
    answer: { metrc: settingsSchema },
    handle({ write, form, services }) {
      const refusal = form.base_url ? services.outbound.refusal(form.base_url) : null;
      if (refusal) throw invalidFields({ base_url: [refusal] });
      return write(async (change) => ({
        metrc: settingsView(await editSettings(change, services.vault, form), change.lab),
      }));
    },
  }),
  route({
    name: "testMetrc",
    method: "POST",
    path: "/v0/labs/metrc/test",
    tag,
    summary: "Test the connection to Metrc",
    description: "Makes each read that manifests and filing need, and changes nothing.",
    permission,
    answer: { connection: rehearsalSchema },
    handle: async ({ services, caller }) => ({ connection: await rehearse(services, caller.labId) }),
  }),
  route({
    name: "listMetrcBatches",
    method: "GET",
    path: "/v0/labs/metrc/batches",
    tag,
    summary: "Read the state's test batches, and their test names, from Metrc",
    permission,
    answer: { batches: z.array(z.object({ name: z.string(), names: z.array(z.string()) })) },
    async handle({ services, caller }) {
      const batches = await connect(services, caller.labId)
        .then((metrc) => metrc.testBatches())
        .catch(refuseOnMetrcError);
      return {
        batches: batches.map(({ Name, LabTestTypes }) => ({
          name: Name,
          names: LabTestTypes?.map((type) => type.Name) ?? [],
        })),
      };
    },
  }),
  route({
    name: "suggestMetrcTests",
    method: "POST",
    path: "/v0/labs/metrc/suggest",
    tag,
    summary: "Suggest what Metrc's test names mean",
    description: "Needs no connection, and stores nothing.",
    permission,
    form: { names: jsonField(listOf(shortText), "Metrc's test names, as a JSON array") },
    answer: { suggestions: z.array(suggestionSchema) },
    async handle({ db, caller, form }) {
      const [catalog, aliases] = [await readCatalog(db, caller.labId), await aliasesFor(db, caller)];
      const suggestions: Suggestion[] = [];
      for (const name of form.names) {
        suggestions.push(suggestTest(name, catalog, aliases));
        // Yield to other requests, since each unknown name is compared with the whole catalog.
        await nextTurn();
      }
      return { suggestions };
    },
  }),
  route({
    name: "listMetrcMappings",
    method: "GET",
    path: "/v0/labs/metrc/mappings",
    tag,
    summary: "List the test packages' mappings",
    permission: "read",
    query: pageFields,
    answer: { mappings: z.array(mappingSchema), ...pageAnswer },
    async handle({ db, caller, query }) {
      const all = ofLab(db, caller.labId).selectFrom("metrc_mappings").selectAll();
      const { items, paging } = await readPage(all, "test_package_id", (row) => row.test_package_id, query);
      return { mappings: items.map(mappingView), ...paging };
    },
  }),
  route({
    name: "confirmMetrcMapping",
    method: "POST",
    path: "/v0/labs/metrc/mappings",
    tag,
    summary: "Confirm the names that a test package is filed under",
    description: "Replaces the package's mapping. With no tests, nothing of the package is filed.",
    permission,
    form: {
      test_package_id: integer,
      tests: jsonField(listOf(sentTestSchema), "Each name and what it means, as a JSON array"),
      batch: clearable(shortText).describe("The required test batch that orders this package").optional(),
    },
    conditional: true,
    answer: { mapping: mappingSchema },
    async handle({ db, caller, write, form, ifMatch }) {
      const tests = checkTests(form.tests, await readCatalog(db, caller.labId));
      return write(async (change) => {
        const mapping = mappingView(
          await confirmMapping(change, form.test_package_id, tests, form.batch, ifMatch),
        );
        return { mapping, [ETAG]: mapping.etag };
      });
    },
  }),
];
