import { type SqlBool, sql } from "kysely";
import { z } from "zod";
import type { Scope } from "../../../platform/actor.ts";
import { invalidFields } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson, toFlag, toJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { pageAnswer, pageFields, readPage } from "../../../platform/forms/paging.ts";
import { boolean, commaSeparated, idFrom, integer, integerIn } from "../../../platform/forms/scalars.ts";
import { clearable, filled, longText, shortText } from "../../../platform/forms/text.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import { defineRecord } from "../../../platform/records/define-record.ts";
import { SAMPLE_CATEGORIES } from "../../../rules/catalog/taxonomy.ts";
import { TEST_TYPES } from "../../../rules/catalog/test-types.ts";
import { priceFor } from "../../../rules/samples/prices.ts";
import { price } from "../../accounts/amounts.ts";
import { clients, getClient } from "../../accounts/clients.ts";
import { getLab, noteRulesChanged } from "../../accounts/labs.ts";
import { clientBilling, labSettings } from "../../accounts/profile.ts";
import { testTypeSchema } from "../../reference/test-type-schema.ts";
import { findLimitSets } from "../limit-sets/find-limit-sets.ts";
import { reportFormats } from "../report-formats/report-formats.ts";

const MAX_CLIENTS = 1000;

export const testPackages = defineRecord({
  table: "test_packages",
  noun: "test package",
  tag: "Test packages",
  permission: "settings.manage",
  routes: ["list", "create", "get", "edit"],
  notes: {
    edit: "Samples keep the test types and price that they were ordered with. Limit sets and the report format apply from the next submission.",
  },
  fields: {
    name: filled(shortText),
    description: clearable(longText),
    test_type_ids: commaSeparated(idFrom(TEST_TYPES, "/v0/testtypes")),
    limit_set_ids: commaSeparated(integer).describe("The limit sets that results are judged by"),
    report_format_id: clearable(integer).describe("How its results are reported"),
    turnaround_days: clearable(integerIn(0, 365)).describe(
      "Working days from receipt until its tests are due",
    ),
    price: clearable(price).describe("The list price, in the lab's currency"),
    category_ids: commaSeparated(idFrom(SAMPLE_CATEGORIES, "/v0/samplecategories")).describe(
      "Only samples of these categories can take it. If empty, any can",
    ),
    client_ids: commaSeparated(integer, MAX_CLIENTS).describe(
      "Only these clients see and get it. If empty, all do",
    ),
    archived: boolean.describe("An archived package cannot be ordered"),
  },
  defaults: {
    description: null,
    test_type_ids: [],
    limit_set_ids: [],
    report_format_id: null,
    turnaround_days: null,
    price: null,
    category_ids: [],
    client_ids: [],
    archived: false,
  },
  shown: { test_types: z.array(testTypeSchema) },
  fromRow: (row) => ({
    ...row,
    test_type_ids: fromJson(row.test_type_ids),
    test_types: TEST_TYPES.filter(({ id }) => fromJson(row.test_type_ids).includes(id)),
    limit_set_ids: fromJson(row.limit_set_ids),
    category_ids: fromJson(row.category_ids),
    client_ids: fromJson(row.client_ids),
    archived: row.archived === 1,
  }),
  toRow: (fields) => ({
    ...fields,
    test_type_ids: toJson(fields.test_type_ids),
    limit_set_ids: toJson(fields.limit_set_ids),
    category_ids: toJson(fields.category_ids),
    client_ids: toJson(fields.client_ids),
    archived: toFlag(fields.archived),
  }),
  async check(fields, { change }) {
    const { report_format_id: formatId } = fields;
    if (formatId !== null && (await reportFormats.all(change.db, change.labId, [formatId])).length === 0)
      throw invalidFields({ report_format_id: ["Use an id from /v0/labs/reportformats."] });
    if ((await clients.all(change.db, change.labId, fields.client_ids)).length < fields.client_ids.length)
      throw invalidFields({ client_ids: ["Choose among the lab's clients."] });
    const found = await findLimitSets(change.db, change.labId, fields.limit_set_ids);
    if (found.length === fields.limit_set_ids.length) return fields;
    throw invalidFields({ limit_set_ids: ["Choose among the lab's limit sets."] });
  },
  edited: noteRulesChanged,
});

/** The packages that can be ordered: for one client, or without one for any. */
export function offeredPackages(db: Db, { labId, clientId }: Scope) {
  const offered = ofLab(db, labId).selectFrom("test_packages").selectAll().where("archived", "=", 0);
  if (clientId === null) return offered;
  const listed = sql`replace(replace(client_ids, '[', ','), ']', ',')`;
  return offered.where(sql<SqlBool>`(client_ids = '[]' or ${listed} like ${`%,${clientId},%`})`);
}

const offeredSchema = z
  .object({
    id: z.int(),
    name: z.string(),
    description: z.string().nullable(),
    test_type_ids: z.array(z.int()),
    test_types: z.array(testTypeSchema),
    turnaround_days: z.int().nullable(),
    category_ids: z.array(z.int()).describe("The sample categories that it is for. If empty, any"),
    price: z.string().nullable().optional().describe("Yours. Only where the lab shows prices"),
  })
  .meta({ id: "OfferedTestPackage", description: "A test package as clients see it" });

export const testPackageRoutes: Route[] = [
  ...testPackages.routes,
  route({
    name: "listOwnTestPackages",
    method: "GET",
    path: "/v0/clients/testpackages",
    tag: "For clients",
    summary: "List the test packages that you can order",
    permission: "read",
    query: pageFields,
    answer: { test_packages: z.array(offeredSchema), ...pageAnswer },
    async handle({ db, caller, query }) {
      const { items, paging } = await readPage(offeredPackages(db, caller), "id", ({ id }) => id, query);
      const billing = clientBilling(await getClient(db, caller, caller.clientId ?? 0));
      const { show_prices } = labSettings(await getLab(db, caller));
      // Parsing keeps only the keys that the schema lists.
      const test_packages = items.map((row) =>
        offeredSchema.parse({
          ...testPackages.view(row),
          price: show_prices ? priceFor(billing, row) : undefined,
        }),
      );
      return { test_packages, ...paging };
    },
  }),
];
