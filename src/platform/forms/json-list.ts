import { z } from "zod";
import { jsonContents, jsonField } from "./json.ts";

const MAX_NAMED = 20;

/** A form field that holds a JSON array. Each error is the field's own, and says which entry and key it is about. */
export function jsonList<T>(entry: z.ZodType<T>, max: number, description: string): z.ZodType<T[]> {
  const anyList = z.array(z.unknown(), "Send a JSON array.").max(max, `List at most ${max}.`);
  const list = z.array(entry);
  const field = jsonField(
    anyList.transform((entries, context) => {
      const read = list.safeParse(entries);
      for (const { path, message } of read.error?.issues.slice(0, MAX_NAMED) ?? []) {
        const [index, ...keys] = path;
        context.addIssue({ code: "custom", message: aboutEntry(Number(index), keys.join("."), message) });
      }
      return read.data ?? z.NEVER;
    }),
    description,
  );
  jsonContents.set(field, list.max(max));
  return field;
}

export function aboutEntry(index: number, key: string, message: string): string {
  return `Entry ${index + 1}${key && `, ${key}`}: ${message}`;
}

/** The message that `aboutEntry` was given, for a caller who sent no list. */
export function withoutEntry(fault: string): string {
  return fault.replace(/^Entry \d+(, \w+)?: /, "");
}
