import { z } from "zod";
import { notFound } from "../../../platform/api-error.ts";
import { filled, shortText } from "../../../platform/forms/text.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import { ASSAY_CATEGORIES } from "../../../rules/catalog/category-names.ts";
import { limitEntrySchema } from "../../../rules/results/limits/limit-set.ts";
import { describePack, LIMIT_PACKS } from "../../../rules/states/packs/limit-packs.ts";
import { createLimitSet } from "./limit-sets.ts";
import { checkedLimits, savedAnswer, savedLimitSet } from "./views.ts";

const tag = "Limit sets";

const source = { source: z.string(), second_hand: z.boolean() };

const packSchema = z
  .object({
    id: z.string(),
    state: z.string(),
    name: z.string(),
    notice: z.string(),
    ...source,
    known_to: z
      .string()
      .nullable()
      .describe("The earliest date among its tables' copies; null if none has one"),
    lacks: z.array(z.string()),
    tables: z.array(
      z.object({
        category: z.enum(ASSAY_CATEGORIES),
        citation: z.string(),
        ...source,
        known_to: z.string().nullable(),
        valid_from: z.string().optional(),
        valid_until: z.string().optional().describe("The table's last day, where its end is known"),
        entries: z.int(),
      }),
    ),
    limits: z.array(limitEntrySchema),
  })
  .meta({ id: "LimitPack" });

export const limitPackRoutes: Route[] = [
  route({
    name: "listLimitPacks",
    method: "GET",
    path: "/v0/labs/limitpacks",
    tag,
    summary: "List the state and federal limits that come with Assay",
    description: "Each is a dated copy, and none is current law.",
    permission: "read",
    answer: { limit_packs: z.array(packSchema) },
    handle: () => ({ limit_packs: [...LIMIT_PACKS] }),
  }),
  route({
    name: "loadLimitPack",
    method: "POST",
    path: "/v0/labs/limitpack/{id}/load",
    tag,
    summary: "Copy a pack into a new limit set",
    description:
      "The set is the lab's own from then on. It applies to nothing until a test package names it.",
    permission: "settings.manage",
    params: { id: z.string() },
    form: { name: filled(shortText).describe("By default the pack's").optional() },
    answer: savedLimitSet,
    async handle({ write, params, form, services }) {
      const pack = LIMIT_PACKS.find(({ id }) => id === params.id);
      if (!pack) throw notFound("limit pack");
      const limits = checkedLimits(pack.limits, await services.catalog.current());
      const fields = { name: form.name ?? pack.name, description: describePack(pack), limits };
      return write(async (change) => savedAnswer(change, await createLimitSet(change, fields), fields.name));
    },
  }),
];
