import { document } from "./documented.ts";

/**
 * The API as lines that a program may rely on: each route, field, type and allowed value. `offered` may lose
 * nothing, and `demanded` may not grow on a route that was there before.
 * With `inlined`, a named schema's fields are also listed where it is used, so that naming one removes nothing.
 */
export function apiShape({ inlined = false } = {}) {
  const offered = new Set<string>();
  const demanded = new Set<string>();

  function walk(place: string, schema: any, within: string[] = []): void {
    if (!schema) return;
    const named = schema.$ref?.split("/").at(-1);
    if (inlined && named && !within.includes(named))
      walk(place, document.components.schemas[named], [...within, named]);
    // In a form the empty value is null, which is how release 0.16 described it.
    if (schema.const === "") offered.add(`${place}: null`);
    for (const fact of [schema.$ref, schema.type, schema.enum, schema.const].flat()) {
      if (fact !== undefined) offered.add(`${place}: ${fact}`);
    }
    for (const [name, property] of Object.entries(schema.properties ?? {}))
      walk(`${place}.${name}`, property, within);
    for (const part of [schema.items, schema.contentSchema, ...(schema.anyOf ?? [])])
      walk(place, part, within);
  }

  for (const [name, schema] of Object.entries(document.components.schemas)) walk(name, schema);
  for (const [path, methods] of Object.entries<any>(document.paths)) {
    for (const [method, { operationId: name, parameters, requestBody, responses }] of Object.entries<any>(
      methods,
    )) {
      offered.add(`${name}: ${method} ${path}`);
      const form = requestBody?.content["multipart/form-data"].schema;
      const inUrl = parameters.filter((parameter) => parameter.name);
      for (const parameter of inUrl) walk(`${name}?${parameter.name}`, parameter.schema);
      walk(`${name} form`, form);
      walk(`${name} answer`, responses[200].content["application/json"]?.schema);
      const required = [
        ...inUrl.flatMap((parameter) => (parameter.required ? parameter.name : [])),
        ...(form?.required ?? []),
      ];
      for (const field of required) demanded.add(`${name} ${field}`);
    }
  }
  return { offered: [...offered], demanded: [...demanded] };
}
