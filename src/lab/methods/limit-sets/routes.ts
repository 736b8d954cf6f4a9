import { z } from "zod";
import { invalidFields } from "../../../platform/api-error.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { unreadJsonField } from "../../../platform/forms/json.ts";
import { pageAnswer, pageFields } from "../../../platform/forms/paging.ts";
import { boolean, date, integer } from "../../../platform/forms/scalars.ts";
import { clearable, filled, longText, shortText } from "../../../platform/forms/text.ts";
import { requireMatch } from "../../../platform/http/if-match.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import type { Catalog } from "../../../rules/catalog/compound.ts";
import { dayIn } from "../../../rules/dates.ts";
import {
  addEntries,
  endedEntries,
  replaceEntries,
  startingOn,
} from "../../../rules/results/limits/dated-limits.ts";
import { type LimitEntry, limitEntrySchema, MAX_LIMITS } from "../../../rules/results/limits/limit-set.ts";
import { parsePayload } from "../../../rules/results/reading/parse-payload.ts";
import { getLab } from "../../accounts/labs.ts";
import { labProfile } from "../../accounts/profile.ts";
import { readCatalog } from "../../reference/live-catalog.ts";
import { EXAMPLE_LIMIT_SET } from "./example.ts";
import { createLimitSet, editLimitSet, getLimitSet, listLimitSets } from "./limit-sets.ts";
import { limitPackRoutes } from "./pack-routes.ts";
import {
  checkedLimits,
  limitSetAnswer,
  limitSetSchema,
  limitSetTag,
  limitSetView,
  savedAnswer,
  savedLimitSet,
} from "./views.ts";

const entries = z.array(limitEntrySchema);

const tag = "Limit sets";
const name = filled(shortText);
const description = clearable(longText).optional();
const limits = unreadJsonField(entries.max(MAX_LIMITS), "Every entry of the set, as a JSON array");

const valid_from = date
  .describe("Schedules `limits` from this day of receipt. The set's other entries stay")
  .optional();

function readLimits(text: string, catalog: Catalog): LimitEntry[] {
  const parsed = parsePayload(text, "limits");
  if (!parsed.ok) throw invalidFields({ limits: parsed.faults.map((fault) => fault.error_message) });
  return checkedLimits(parsed.payload, catalog);
}

function scheduled(before: LimitEntry[], sent: LimitEntry[] | undefined, day: string, catalog: Catalog) {
  if (!sent || sent.some(({ valid_from = day }) => valid_from !== day)) {
    throw invalidFields({ valid_from: ["Give it with limits whose entries name no other valid_from."] });
  }
  return checkedLimits(addEntries(before, startingOn(day, sent), day), catalog);
}

export const limitSetRoutes: Route[] = [
  route({
    name: "listLimitSets",
    method: "GET",
    path: "/v0/labs/limitsets",
    tag,
    summary: "List limit sets",
    permission: "read",
    query: pageFields,
    answer: { limit_sets: z.array(limitSetSchema), ...pageAnswer },
    async handle({ db, caller, query }) {
      const { items, paging } = await listLimitSets(db, caller, query);
      const lab = await getLab(db, caller);
      return { limit_sets: items.map((row) => limitSetView(row, lab)), ...paging };
    },
  }),
  route({
    name: "getExampleLimitSet",
    method: "GET",
    path: "/v0/labs/limitsets/example",
    tag,
    summary: "Get an example to start a limit set from",
    description:
      "Its figures are made up, and are no legal reference. It applies to nothing until you add it.",
    permission: "read",
    answer: { example: z.object({ name: z.string(), description: z.string(), limits: entries }) },
    handle: () => ({ example: EXAMPLE_LIMIT_SET }),
  }),
  route({
    name: "createLimitSet",
    method: "POST",
    path: "/v0/labs/limitsets",
    tag,
    summary: "Add a limit set",
    description: "It applies to the samples of each test package that names it in `limit_set_ids`.",
    permission: "settings.manage",
    form: { name, description, limits, valid_from },
    answer: savedLimitSet,
    async handle({ write, form: { valid_from, ...fields }, db, caller }) {
      const catalog = await readCatalog(db, caller.labId);
      const sent = readLimits(fields.limits, catalog);
      const limits = valid_from ? scheduled([], sent, valid_from, catalog) : sent;
      return write(async (change) =>
        savedAnswer(change, await createLimitSet(change, { ...fields, limits }), fields.name),
      );
    },
  }),
  route({
    name: "getLimitSet",
    method: "GET",
    path: "/v0/labs/limitset/{id}",
    tag,
    summary: "Get a limit set",
    permission: "read",
    params: { id: integer },
    answer: { limit_set: limitSetSchema },
    handle: async ({ db, caller, params }) =>
      limitSetAnswer(await getLimitSet(db, caller, params.id), await getLab(db, caller)),
  }),
  route({
    name: "editLimitSet",
    method: "PATCH",
    path: "/v0/labs/limitset/{id}",
    tag,
    summary: "Edit or archive a limit set",
    description:
      "`limits` replaces every entry, unless `valid_from` is given. A new entry without a date replaces its compound's entries that have begun. A draft whose verdict would change is held until it is judged again.",
    permission: "settings.manage",
    params: { id: integer },
    conditional: true,
    form: {
      name: name.optional(),
      description,
      limits: limits.optional(),
      valid_from,
      archived: boolean
        .describe("An archived set cannot be attached. Take it off every package first")
        .optional(),
    },
    answer: savedLimitSet,
    async handle({ write, params, ifMatch, form: { limits: text, valid_from, ...fields }, db, caller }) {
      const catalog = await readCatalog(db, caller.labId);
      const sent = text === undefined ? undefined : readLimits(text, catalog);
      return write(async (change) => {
        const row = await getLimitSet(change.db, change, params.id);
        requireMatch(limitSetTag(row), ifMatch, "limit set");
        const [before, today] = [fromJson(row.limits), dayIn(labProfile(change.lab).time_zone, change.now)];
        const limits = valid_from
          ? scheduled(before, sent, valid_from, catalog)
          : sent && replaceEntries(before, sent, today);
        const edited = await editLimitSet(change, params.id, { ...fields, ...(limits && { limits }) });
        return savedAnswer(change, edited, fields.name);
      });
    },
  }),
  route({
    name: "confirmLimitSet",
    method: "POST",
    path: "/v0/labs/limitset/{id}/confirm",
    tag,
    summary: "Confirm that a set's ended limits still apply",
    description:
      "Takes `valid_until` off the entries that are past it and have no successor, in a new version.",
    permission: "settings.manage",
    params: { id: integer },
    conditional: true,
    answer: { limit_set: limitSetSchema },
    handle: ({ write, params, ifMatch }) =>
      write(async (change) => {
        const row = await getLimitSet(change.db, change, params.id);
        requireMatch(limitSetTag(row), ifMatch, "limit set");
        const entries = fromJson(row.limits);
        const ended = endedEntries(entries, dayIn(labProfile(change.lab).time_zone, change.now));
        const limits = entries.map((entry) =>
          ended.includes(entry) ? { ...entry, valid_until: undefined } : entry,
        );
        return limitSetAnswer(await editLimitSet(change, params.id, { limits }), change.lab);
      }),
  }),
  ...limitPackRoutes,
];
