import { document } from "./documented.ts";

export interface Operation {
  name: string;
  method: string;
  template: string;
  permission: string;
  params: Record<string, any>;
  /** The schemas of its query or form fields. */
  fields: Record<string, any>;
  required: string[];
  takesFile: boolean;
}

/** Every route in the OpenAPI document, so that a test that walks them covers a new one by itself. */
export const OPERATIONS: Operation[] = Object.entries<any>(document.paths).flatMap(([template, methods]) =>
  Object.entries<any>(methods).map(([method, operation]) => {
    const placed = (place: string) => operation.parameters.filter((parameter) => parameter.in === place);
    const schemas = (place: string) =>
      Object.fromEntries(placed(place).map(({ name, schema }) => [name, schema]));
    const form = operation.requestBody?.content["multipart/form-data"].schema ?? {
      properties: {},
      required: [],
    };
    const fields = Object.entries<any>({ ...schemas("query"), ...form.properties });
    return {
      name: operation.operationId,
      method: method.toUpperCase(),
      template,
      permission: operation["x-permission"],
      params: schemas("path"),
      fields: Object.fromEntries(fields.filter(([, schema]) => schema.format !== "binary")),
      required: [
        ...placed("query").flatMap(({ name, required }) => (required ? name : [])),
        ...form.required,
      ].filter((name) => name !== "file"),
      takesFile: form.required.includes("file"),
    };
  }),
);

/** Some value that a field's schema allows. Never a URL, so that nothing made from it calls anywhere. */
export function exampleOf(schema: any): string {
  if (schema.anyOf) return exampleOf(schema.anyOf[0]);
  if (schema.enum) return String(schema.enum[0]);
  if (schema.type === "array") return exampleOf(schema.items);
  if (schema.type === "boolean") return "false";
  if (schema.type === "integer" || schema.format === "decimal") return "1";
  if (schema.format === "date") return new Date().toISOString().slice(0, 10);
  if (schema.format === "date-time") return "2020-01-01T00:00:00Z";
  return "example";
}

export function requiredFields(
  operation: Operation,
  known: Record<string, unknown>,
): Record<string, unknown> {
  return Object.fromEntries(
    operation.required.map((name) => [name, known[name] ?? exampleOf(operation.fields[name])]),
  );
}

/** A route's path with every combination of values for its parameters. */
export function pathsOf(
  { template, params }: Operation,
  valuesFor: (name: string, schema: any) => unknown[],
): string[] {
  return Object.entries(params).reduce(
    (paths, [name, schema]) =>
      paths.flatMap((path) =>
        (schema.enum ?? valuesFor(name, schema)).map((value) => path.replace(`{${name}}`, String(value))),
      ),
    [template],
  );
}
