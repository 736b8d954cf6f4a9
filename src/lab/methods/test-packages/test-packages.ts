import { z } from "zod";
import { invalidFields } from "../../../platform/api-error.ts";
import { fromJson, toFlag, toJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { pageAnswer, pageFields, readPage } from "../../../platform/forms/paging.ts";
import { boolean, commaSeparated, idFrom, integer, integerIn } from "../../../platform/forms/scalars.ts";
import { clearable, filled, longText, shortText } from "../../../platform/forms/text.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import { defineRecord } from "../../../platform/records/define-record.ts";
import { TEST_TYPES } from "../../../rules/catalog/test-types.ts";
import { PRICE } from "../../../rules/samples/prices.ts";
import { noteRulesChanged } from "../../accounts/labs.ts";
import { testTypeSchema } from "../../reference/test-type-schema.ts";
import { findLimitSets } from "../limit-sets/find-limit-sets.ts";
import { reportFormats } from "../report-formats/report-formats.ts";

const price = z
  .string()
  .trim()
  .regex(PRICE, "Write an amount with at most two decimals, such as 1250.00.")
  .meta({ format: "decimal" });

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
    price: clearable(price).describe("In the lab's currency. Clients do not see it"),
    archived: boolean.describe("An archived package cannot be ordered"),
  },
  defaults: {
    description: null,
    test_type_ids: [],
    limit_set_ids: [],
    report_format_id: null,
    turnaround_days: null,
    price: null,
    archived: false,
  },
  shown: { test_types: z.array(testTypeSchema) },
  fromRow: (row) => ({
    ...row,
    test_type_ids: fromJson(row.test_type_ids),
    test_types: TEST_TYPES.filter(({ id }) => fromJson(row.test_type_ids).includes(id)),
    limit_set_ids: fromJson(row.limit_set_ids),
    archived: row.archived === 1,
  }),
  toRow: (fields) => ({
    ...fields,
    test_type_ids: toJson(fields.test_type_ids),
    limit_set_ids: toJson(fields.limit_set_ids),
    archived: toFlag(fields.archived),
  }),
  async check(fields, { change }) {
    const { report_format_id: formatId } = fields;
    if (formatId !== null && (await reportFormats.all(change.db, change.labId, [formatId])).length === 0)
      throw invalidFields({ report_format_id: ["Use an id from /v0/labs/reportformats."] });
    const found = await findLimitSets(change.db, change.labId, fields.limit_set_ids);
    if (found.length === fields.limit_set_ids.length) return fields;
    throw invalidFields({ limit_set_ids: ["Choose among the lab's limit sets."] });
  },
  edited: noteRulesChanged,
});

const offeredSchema = z
  .object({
    id: z.int(),
    name: z.string(),
    description: z.string().nullable(),
    test_type_ids: z.array(z.int()),
    test_types: z.array(testTypeSchema),
    turnaround_days: z.int().nullable(),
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
      const offered = ofLab(db, caller.labId)
        .selectFrom("test_packages")
        .selectAll()
        .where("archived", "=", 0);
      const { items, paging } = await readPage(offered, "id", ({ id }) => id, query);
      // Parsing keeps only the keys that the schema lists.
      return { test_packages: items.map((row) => offeredSchema.parse(testPackages.view(row))), ...paging };
    },
  }),
];
