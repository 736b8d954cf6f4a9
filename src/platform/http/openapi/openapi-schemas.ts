import { z } from "zod";
import { jsonContents } from "../../forms/json.ts";

export interface JsonSchema {
  type?: string;
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  anyOf?: JsonSchema[];
  [keyword: string]: unknown;
}

export interface SchemaWriter {
  /** Every schema with an `id` that has been met so far. */
  readonly components: Record<string, JsonSchema>;
  write(schema: z.ZodType): JsonSchema;
  /** The fields of a form or query, as one object. */
  writeFields(shape: Record<string, z.ZodType>): JsonSchema;
}

export function createSchemaWriter(): SchemaWriter {
  const components: Record<string, JsonSchema> = {};

  function write(schema: z.ZodType): JsonSchema {
    // Wrapped, so that a schema with an id becomes a reference even at the top.
    const generated = z.toJSONSchema(z.object({ schema }), {
      io: "input",
      unrepresentable: "any",
      override: ({ jsonSchema }) => {
        delete jsonSchema.id;
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      },
    });
    const { $defs, properties } = JSON.parse(
      JSON.stringify(generated).replaceAll("#/$defs/", "#/components/schemas/"),
    );
    Object.assign(components, $defs);
    return properties.schema;
  }

  function writeField(field: z.ZodType): JsonSchema {
    const content = jsonContents.get(field instanceof z.ZodOptional ? field.unwrap() : field);
    if (!content) return asFormValue(write(field));
    const { description } = write(field);
    return {
      type: "string",
      description,
      contentMediaType: "application/json",
      contentSchema: write(content),
    };
  }

  function writeFields(shape: Record<string, z.ZodType>): JsonSchema {
    const fields = Object.entries(shape);
    return {
      type: "object",
      properties: Object.fromEntries(fields.map(([name, field]) => [name, writeField(field)])),
      required: fields.filter(([, field]) => !(field instanceof z.ZodOptional)).map(([name]) => name),
    };
  }

  return { components, write, writeFields };
}

const EMPTY = { type: "string", const: "" };

/**
 * A form has no null and no empty list: generated clients leave them out, or send the word "null". So the document
 * offers what does clear a field, the empty value.
 */
function asFormValue({ description, ...schema }: JsonSchema): JsonSchema {
  const [type, orElse] = [schema.type].flat();
  if (orElse === "null") return { description, anyOf: [{ ...schema, type }, EMPTY] };
  const choices = schema.anyOf?.map((choice) => (choice.type === "null" ? EMPTY : choice));
  if (choices) return { description, ...schema, anyOf: choices };
  return { description, ...(schema.type === "array" ? { anyOf: [schema, EMPTY] } : schema) };
}
