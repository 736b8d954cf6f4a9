import { z } from "zod";
import { MAX_NESTING } from "../../rules/results/caps.ts";
import { clearable, textUpTo } from "./text.ts";

/** Why a text cannot be taken as JSON, or null if it can. */
function jsonFault(text: string): string | null {
  if (nestsTooDeep(text)) return `Nest JSON at most ${MAX_NESTING} levels deep.`;
  try {
    JSON.parse(text);
    return null;
  } catch {
    return "Send valid JSON.";
  }
}

function nestsTooDeep(text: string): boolean {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length && depth <= MAX_NESTING; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === "\\" ? 1 : 0;
    else if (character === "[" || character === "{") depth++;
    else if (character === "]" || character === "}") depth--;
  }
  return depth > MAX_NESTING;
}

function holdingJson(text: z.ZodString): z.ZodString {
  return text.superRefine((value, context) => {
    const message = jsonFault(value);
    if (message) context.addIssue({ code: "custom", message });
  });
}

/** For the OpenAPI document: what the JSON inside a form field looks like. */
export const jsonContents = new WeakMap<z.core.$ZodType, z.ZodType>();

/** JSON that is kept as the very text that was sent. */
export function jsonText(max: number): z.ZodString {
  return holdingJson(textUpTo(max));
}

/** A form field that holds JSON of the given shape. */
export function jsonField<T>(content: z.ZodType<T>, description: string): z.ZodType<T> {
  const field = holdingJson(z.string())
    .transform((text): unknown => JSON.parse(text))
    .pipe(content)
    .describe(description);
  jsonContents.set(field, content);
  return field;
}

/** As `jsonField`, for an object whose keys mean little alone: a fault's path begins with the field's name. */
export function namedJsonField<T>(name: string, content: z.ZodType<T>, description: string): z.ZodType<T> {
  const field = holdingJson(z.string())
    .transform((text): unknown => ({ [name]: JSON.parse(text) }))
    .pipe(z.object({ [name]: content }))
    .transform((named) => named[name] as T)
    .describe(description);
  jsonContents.set(field, content);
  return field;
}

/** A field of JSON that an empty value clears, as it does any other. */
export function clearableJson<T>(field: z.ZodType<T>): z.ZodType<T | null> {
  const cleared = clearable(field).describe(field.description ?? "");
  jsonContents.set(cleared, jsonContents.get(field) as z.ZodType);
  return cleared;
}

/** A form field that holds JSON which its route reads and checks by itself. */
export function unreadJsonField(content: z.ZodType, description: string): z.ZodString {
  const field = z.string().describe(description);
  jsonContents.set(field, content);
  return field;
}
