import type { Operation } from "../../src/sdk/operation.ts";
import { docComment, type Schema, schemaType, typeName } from "./schema-type.ts";

type Content = Record<string, { schema?: Schema }>;

interface Route {
  operationId: string;
  summary?: string;
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

export interface OpenApi {
  paths: Record<string, Record<string, Route>>;
  components: { schemas: Record<string, Schema> };
}

interface Method {
  name: string;
  operation: Operation;
  signature: string;
  /** For a paged list, the type of one record. */
  record: string | undefined;
}

/** The text of `operations.generated.ts`: a type for each schema, and a method and a table row for each route. */
export function operationsSource({ paths, components: { schemas } }: OpenApi): string {
  const resolve = (schema: Schema = {}): Schema => schemas[schema.$ref?.split("/").pop() ?? ""] ?? schema;
  const methods = Object.entries(paths).flatMap(([path, routes]) =>
    Object.entries(routes).map(([verb, route]) => methodOf(verb.toUpperCase(), path, route, resolve)),
  );
  return [
    "// Written by `npm run generate` from the server's routes. Do not edit.",
    'import type { Answer, CallOptions, Operation } from "./operation.ts";\n',
    ...Object.entries(schemas).map(
      ([name, schema]) => `${docComment(schema)}export type ${typeName(name)} = ${schemaType(schema)};\n`,
    ),
    "export interface Operations {",
    ...methods.map(({ signature }) => signature),
    "}\n",
    "/** The paged lists, each with the type of its records. */",
    "export interface Lists {",
    ...methods.flatMap(({ name, record }) => (record ? `  ${name}: ${record};` : [])),
    "}\n",
    "export const OPERATIONS = {",
    ...methods.map(({ name, operation }) => `  ${name}: ${JSON.stringify(operation)},`),
    "} satisfies Record<keyof Operations, Operation>;\n",
  ].join("\n");
}

function methodOf(method: string, path: string, route: Route, resolve: (schema?: Schema) => Schema): Method {
  const parameters = (route.parameters ?? []).filter((one) => one.in === "path" || one.in === "query");
  const form = resolve(route.requestBody?.content["multipart/form-data"]?.schema);
  const fields = Object.entries(form.properties ?? {});
  const input = {
    type: "object",
    properties: Object.fromEntries([
      ...parameters.map(({ name, description, schema }) => [
        name,
        { description, ...withNullForEmpty(schema) },
      ]),
      ...fields.map(([name, field]) => [name, withNullForEmpty(field)]),
    ]),
    required: [...parameters.filter((one) => one.required).map((one) => one.name), ...(form.required ?? [])],
  };
  const query = parameters.filter((one) => one.in === "query").map((one) => one.name);
  const json = [
    ...parameters.filter(({ schema }) => schema.contentSchema).map(({ name }) => name),
    ...fields.filter(([, field]) => field.contentSchema).map(([name]) => name),
  ];

  const answer = route.responses["200"]?.content?.["application/json"]?.schema;
  const [records, list] = pagedList(resolve(answer)) ?? [];
  const result = answer ? `Answer<${schemaType(answer, "  ")}>` : "Response";
  const doc = docComment({ description: `${route.summary ?? ""} \`${method} ${path}\``.trim() }, "  ");
  const takes = `input${input.required.length ? "" : "?"}: ${schemaType(input, "  ")}, options?: CallOptions`;
  return {
    name: route.operationId,
    signature: `${doc}  ${route.operationId}(${takes}): Promise<${result}>;`,
    record: list?.items && schemaType(list.items, "  "),
    operation: {
      method,
      path,
      ...(method !== "GET" && query.length > 0 && { query }),
      ...(json.length > 0 && { json }),
      ...(records && { records }),
      ...(!answer && { download: true }),
    },
  };
}

/** The typed client sends null, and an empty list, as the empty value. */
function withNullForEmpty(field: Schema): Schema {
  const [value, ...others] = field.anyOf ?? [];
  if (!value || others.at(-1)?.const !== "") return field;
  return {
    ...field,
    anyOf: [value, ...others.slice(0, -1), ...(value.type === "array" ? [] : [{ type: "null" }])],
  };
}

function pagedList({ properties = {} }: Schema): [string, Schema] | undefined {
  return properties.next_cursor && Object.entries(properties).find(([, { type }]) => type === "array");
}
