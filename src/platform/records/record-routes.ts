import { z } from "zod";
import { wordsFor } from "../../rules/records/words.ts";
import { pageAnswer, pageFields } from "../forms/paging.ts";
import { integer } from "../forms/scalars.ts";
import { ETAG } from "../http/envelope.ts";
import { type Route, route } from "../http/route.ts";
import type { Services } from "../services.ts";
import type { Change, Work } from "../writer/change.ts";
import type { Declaration, RecordTable, RowOf, Shape, Values, Verb } from "./declaration.ts";
import type { RecordStore } from "./record-store.ts";
import { savingWarnings } from "./used-name.ts";

export function recordRoutes<T extends RecordTable, F extends Shape, S extends Shape, Context>(
  declared: Declaration<T, F, S, Context>,
  store: RecordStore<T, F, S, Context>,
): Route[] {
  const { tag, permission, fields, defaults = {} } = declared;
  const { one, plural, key, listKey, title, listTitle, path, listPath } = wordsFor(declared);
  const optional = (isOptional: (name: string) => boolean): Shape =>
    Object.fromEntries(
      Object.entries(fields).map(([name, field]) => [name, isOptional(name) ? field.optional() : field]),
    );

  const answer: Shape = { [key]: store.schema };
  function answerWith(row: RowOf<T>) {
    const view = store.view(row);
    return { [key]: view, [ETAG]: view.etag };
  }
  const single = { tag, permission, path, params: { id: integer }, answer };
  const saving = {
    tag,
    permission,
    answer: {
      ...answer,
      warnings: savingWarnings,
    } as Shape,
  };
  const adding = {
    ...saving,
    method: "POST",
    path: listPath,
    form: optional((name) => name in defaults),
  } as const;

  async function saved<Result>(
    {
      services,
      form,
      write,
    }: { services: Services; form: object; write(work: Work<never>): Promise<Result> },
    put: (change: Change, sent: Partial<Values<F>>, context: Context) => Promise<RowOf<T>>,
  ): Promise<Result> {
    const context = (await declared.context?.(services)) as Context;
    return write(async (change) => {
      const row = await put(change, form, context);
      return { ...answerWith(row), warnings: await store.warnings(change, row, form) } as never;
    });
  }

  const removal = (verb: Verb) =>
    route({
      ...single,
      name: `${verb}${title}`,
      method: "DELETE",
      summary: `Remove ${one}`,
      conditional: true,
      handle: ({ write, params, ifMatch }) =>
        write(async (change) => ({ [key]: store.view(await store.remove(change, params.id, ifMatch)) })),
    });

  const routes: Record<Verb, Route> = {
    list: route({
      tag,
      name: `list${listTitle}`,
      method: "GET",
      path: listPath,
      summary: `List ${plural}`,
      permission: "read",
      query: pageFields,
      answer: { [listKey]: z.array(store.schema), ...pageAnswer },
      async handle({ db, caller, query }) {
        const { items, paging } = await store.page(db, caller.labId, query);
        return { [listKey]: items.map(store.view), ...paging };
      },
    }),
    create: route({
      ...adding,
      name: `create${title}`,
      summary: `Add ${one}`,
      handle: (call) => saved(call, store.create),
    }),
    save: route({
      ...adding,
      name: `save${title}`,
      summary: `Add or replace ${one}`,
      conditional: true,
      handle: (call) =>
        saved(call, (change, sent, context) => store.save(change, sent, context, call.ifMatch)),
    }),
    get: route({
      ...single,
      name: `get${title}`,
      method: "GET",
      summary: `Read ${one}`,
      permission: "read",
      handle: async ({ db, caller, params }) => answerWith(await store.get(db, caller.labId, params.id)),
    }),
    edit: route({
      ...single,
      ...saving,
      name: `edit${title}`,
      method: "PATCH",
      summary: `Edit ${"archived" in fields ? "or archive " : ""}${one}`,
      conditional: true,
      form: optional(() => true),
      handle: (call) =>
        saved(call, (change, sent, context) =>
          store.edit(change, call.params.id, sent, context, call.ifMatch),
        ),
    }),
    remove: removal("remove"),
    delete: removal("delete"),
  };
  return declared.routes.map((verb) => ({ ...routes[verb], description: declared.notes?.[verb] }));
}
