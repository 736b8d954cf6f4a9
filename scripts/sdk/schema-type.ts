/** The part of JSON Schema that the server's OpenAPI document uses. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  not?: Schema;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  propertyNames?: Schema;
  contentMediaType?: string;
  contentSchema?: Schema;
  description?: string | undefined;
  deprecated?: boolean;
}

/** Schemas whose own names would hide a global. */
const RENAMED = new Map([
  ["Error", "ErrorBody"],
  ["File", "FileLink"],
]);

export function typeName(nameOrRef: string): string {
  const name = nameOrRef.slice(nameOrRef.lastIndexOf("/") + 1).replace(/\W/g, "_");
  return RENAMED.get(name) ?? name;
}

/** The TypeScript type of the values that a schema allows. */
export function schemaType(schema: Schema, indent = ""): string {
  if (schema.$ref) return typeName(schema.$ref);
  if (schema.contentSchema) return schemaType(schema.contentSchema, indent);
  if (schema.contentMediaType === "application/octet-stream") return "Blob";
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum) return union(schema.enum.map((value) => JSON.stringify(value)));
  if (schema.allOf) return schema.allOf.map((part) => `(${schemaType(part, indent)})`).join(" & ");
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices && !schema.properties) return union(choices.map((choice) => schemaType(choice, indent)));
  if (schema.type) return union([schema.type].flat().map((type) => plainType(type, schema, indent)));
  return schema.not ? "never" : "unknown";
}

export function docComment({ description, deprecated }: Schema, indent = ""): string {
  const text = [description, deprecated && "@deprecated"].filter(Boolean).join(" ");
  return text && `${indent}/** ${text.replace(/\s+/g, " ").replaceAll("*/", "*\\/")} */\n`;
}

function plainType(type: string, schema: Schema, indent: string): string {
  if (type === "integer") return "number";
  if (type === "object") return objectType(schema, indent);
  if (type !== "array") return type;
  const item = schemaType(schema.items ?? {}, indent);
  return /^\w+$/.test(item) ? `${item}[]` : `(${item})[]`;
}

function objectType(schema: Schema, indent: string): string {
  const { properties, required = [], additionalProperties, propertyNames } = schema;
  if (!properties) {
    const value =
      typeof additionalProperties === "object" ? schemaType(additionalProperties, indent) : "unknown";
    const key = propertyNames?.enum || propertyNames?.$ref ? schemaType(propertyNames) : "string";
    return key === "string" || required.length
      ? `Record<${key}, ${value}>`
      : `Partial<Record<${key}, ${value}>>`;
  }
  const inner = `${indent}  `;
  const members = Object.entries(properties).map(([name, property]) => {
    const key = /^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);
    const type = schemaType(property, inner);
    const member = required.includes(name) ? `${key}: ${type}` : `${key}?: ${type} | undefined`;
    return `${docComment(property, inner)}${inner}${member};\n`;
  });
  if (additionalProperties) members.push(`${inner}[key: string]: unknown;\n`);
  return members.length ? `{\n${members.join("")}${indent}}` : "Record<string, never>";
}

function union(types: string[]): string {
  return [...new Set(types)].join(" | ") || "never";
}
