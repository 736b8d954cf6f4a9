import type { z } from "zod";
import { MAX_NAME_LENGTH } from "../../rules/results/caps.ts";
import { type FieldErrors, invalidFields } from "../api-error.ts";
import { isList } from "./scalars.ts";

export type Field = readonly [name: string, value: string];

/** The fields that were in order, and what was wrong with the others. */
export interface ParsedFields<T> {
  values: Partial<T>;
  errors: FieldErrors;
}

const MAX_NAMED = 100;

export function readFields<S extends z.ZodObject>(
  schema: S,
  fields: readonly Field[],
): ParsedFields<z.output<S>> {
  const shape: Record<string, z.ZodType> = schema.shape;
  const values: Record<string, unknown> = {};
  const errors = new Map<string, string[]>();
  const seen = new Set<string>();

  function refuse(name: string, message: string): void {
    const messages = errors.get(name) ?? [];
    if (errors.size < MAX_NAMED && !messages.includes(message)) errors.set(name, [...messages, message]);
  }

  for (const [name, value] of withListsJoined(shape, fields)) {
    const field = Object.hasOwn(shape, name) ? shape[name] : undefined;
    if (!field) {
      refuse(name.slice(0, MAX_NAME_LENGTH), UNKNOWN);
    } else if (seen.has(name)) {
      refuse(name, "Send this field once.");
    } else {
      const result = field.safeParse(value, { reportInput: true });
      if (result.success) values[name] = result.data;
      else for (const issue of result.error.issues) report(name, issue, refuse);
    }
    seen.add(name);
  }
  for (const name in shape) {
    if (!seen.has(name) && shape[name]?.def.type !== "optional") refuse(name, REQUIRED);
  }
  return { values: values as Partial<z.output<S>>, errors: Object.fromEntries(errors) };
}

/** Generated clients send a list as one field for each item. */
function withListsJoined(shape: Record<string, z.ZodType>, fields: readonly Field[]): Field[] {
  const joined: [string, string][] = [];
  for (const [name, value] of fields) {
    const field = Object.hasOwn(shape, name) && shape[name];
    const earlier = field && isList(field) && joined.find(([other]) => other === name);
    if (earlier) earlier[1] += `,${value}`;
    else joined.push([name, value]);
  }
  return joined;
}

const UNKNOWN = "There is no such field here. Check its spelling, or leave it out.";
const REQUIRED = "This field is required.";

/** A fault inside a field that holds JSON is named by its path there: `samples.0.type_id`. */
function report(
  field: string,
  issue: z.core.$ZodIssue,
  refuse: (name: string, message: string) => void,
): void {
  if (issue.code === "unrecognized_keys") {
    for (const key of issue.keys) refuse([...issue.path, key.slice(0, MAX_NAME_LENGTH)].join("."), UNKNOWN);
    return;
  }
  const name = typeof issue.path[0] === "string" ? issue.path.join(".") : field;
  refuse(name, issue.code === "invalid_type" && issue.input === undefined ? REQUIRED : issue.message);
}

export function refuseErrors(errors: FieldErrors): void {
  if (Object.keys(errors).length > 0) throw invalidFields(errors);
}

export function requireFields<S extends z.ZodObject>(schema: S, fields: readonly Field[]): z.output<S> {
  const { values, errors } = readFields(schema, fields);
  refuseErrors(errors);
  return values as z.output<S>;
}
