import { z } from "zod";
import { fromJson, toFlag, toJson } from "../../../platform/database/json.ts";
import { clearableJson, jsonField } from "../../../platform/forms/json.ts";
import { jsonList } from "../../../platform/forms/json-list.ts";
import { boolean, idFrom, integerIn } from "../../../platform/forms/scalars.ts";
import { clearable, filled, shortText } from "../../../platform/forms/text.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import { defineRecord } from "../../../platform/records/define-record.ts";
import { changesBetween, isEmpty } from "../../../platform/writer/audit-note.ts";
import { TEST_TYPES } from "../../../rules/catalog/test-types.ts";
import type { MethodDefinition } from "../../../rules/qc/method.ts";
import { RULE_SETS } from "../../../rules/qc/rule-sets.ts";
import { noteRulesChanged } from "../../accounts/labs.ts";
import { checkMethod } from "./check-method.ts";
import {
  analyteSchema,
  authorizedAnalystSchema,
  chartLimitSchema,
  countableRangeSchema,
  MAX_ANALYTES,
  MAX_BATCH_SAMPLES,
  preparationSchema,
  qcRuleSchema,
  unitName,
  worksheetKind,
} from "./schemas.ts";

const MAX_RULES = 200;
const MAX_ANALYSTS = 200;

function withWorksheet({ worksheet = null, countable_range = null, ...definition }: MethodDefinition) {
  return { ...definition, worksheet, countable_range };
}

export const methods = defineRecord({
  table: "methods",
  noun: "method",
  tag: "Methods",
  permission: "settings.manage",
  routes: ["list", "create", "get", "edit"],
  notes: {
    edit: "A list replaces every entry. A batch that has QC or results keeps the version that it had.",
  },
  fields: {
    name: filled(shortText),
    test_type_id: idFrom(TEST_TYPES, "/v0/testtypes").describe("Cannot be changed"),
    max_samples: integerIn(1, MAX_BATCH_SAMPLES).describe("In one batch, without controls; 20 by default"),
    rules: jsonList(qcRuleSchema, MAX_RULES, "The controls that each batch needs, with their bounds"),
    units: clearable(unitName).describe("The unit of `analytes` and of each rule's `expected`"),
    analytes: jsonList(analyteSchema, MAX_ANALYTES, "The method's compounds, with their LODs and LOQs"),
    preparation: clearableJson(
      jsonField(preparationSchema.nullable(), "The preparation that the LODs hold for"),
    ),
    worksheet: clearable(worksheetKind).describe(
      "The kind of its batches' worksheet; by default that of its test",
    ),
    countable_range: clearableJson(
      jsonField(countableRangeSchema.nullable(), "For a plate count; 25 to 250 by default"),
    ),
    chart_limits: jsonList(chartLimitSchema, MAX_ANALYTES, "Fixed means and deviations for control charts"),
    authorized_analysts: jsonList(authorizedAnalystSchema, MAX_ANALYSTS, "Who may run it. If empty, anyone"),
    archived: boolean.describe("An archived method takes no new batches"),
  },
  defaults: {
    max_samples: 20,
    rules: [],
    units: null,
    analytes: [],
    preparation: null,
    worksheet: null,
    countable_range: null,
    chart_limits: [],
    authorized_analysts: [],
    archived: false,
  },
  fixed: ["test_type_id"],
  shown: {
    version: z
      .int()
      .describe("Goes up with any change but to `archived`, `chart_limits` and `authorized_analysts`"),
    date_created: z.string(),
    last_modified: z.string(),
  },
  fromRow: (row) => ({
    ...row,
    ...withWorksheet(fromJson(row.definition)),
    chart_limits: fromJson(row.chart_limits),
    authorized_analysts: fromJson(row.authorized_analysts),
    archived: row.archived === 1,
    date_created: row.created_at,
  }),
  toRow({ test_type_id, chart_limits, authorized_analysts, archived, ...definition }, now, before) {
    const isSame = before && isEmpty(changesBetween(fromJson(before.definition), definition));
    return {
      test_type_id,
      definition: toJson(definition),
      version: (before?.version ?? 0) + (isSame ? 0 : 1),
      chart_limits: toJson(chart_limits),
      authorized_analysts: toJson(authorized_analysts),
      archived: toFlag(archived),
      created_at: before?.created_at ?? now,
      last_modified: now,
    };
  },
  context: ({ catalog }) => catalog.current(),
  check: (fields, { context }) => checkMethod(fields, context),
  edited: noteRulesChanged,
  details: ({ version }) => ({ version }),
});

export const methodRoutes: Route[] = [
  ...methods.routes,
  route({
    name: "getQcRuleSets",
    method: "GET",
    path: "/v0/labs/methods/rule_sets",
    tag: "Methods",
    summary: "Get ready rules to start a method from",
    description: "Each says where its figures come from. Check them against your state's rules of today.",
    permission: "read",
    answer: {
      rule_sets: z.array(
        z.object({ name: z.string(), state: z.string(), source: z.string(), rules: z.array(qcRuleSchema) }),
      ),
    },
    handle: () => ({ rule_sets: [...RULE_SETS] }),
  }),
];
