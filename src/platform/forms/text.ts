import { z } from "zod";
import { EMAIL_ADDRESS } from "../../rules/records/email-address.ts";
import { MAX_NAME_LENGTH, MAX_TEXT_LENGTH } from "../../rules/results/caps.ts";

/** PostgreSQL cannot store NUL, and half of a surrogate pair would come back as something else. */
const UNSTORABLE = /[\0\p{Cs}]/u;

export function textUpTo(max: number): z.ZodString {
  return z
    .string("Give text.")
    .refine((text) => text.length <= max || [...text].length <= max, {
      error: `Use at most ${max} characters.`,
      // A later check may be slow on megabytes.
      abort: true,
    })
    .refine((text) => !UNSTORABLE.test(text), "Remove the NUL or broken character.")
    .meta({ maxLength: max });
}

export function filled(text: z.ZodString): z.ZodString {
  // Pasted text can hold characters that show as nothing.
  return text
    .refine((value) => /[^\s\p{Cc}\p{Cf}]/u.test(value), "This cannot be empty.")
    .meta({ pattern: "\\S" });
}

/** A name or an id. */
export const shortText = textUpTo(MAX_NAME_LENGTH);
export const longText = textUpTo(MAX_TEXT_LENGTH);

export const emailAddress = shortText
  .trim()
  .toLowerCase()
  .regex(EMAIL_ADDRESS, "Write one email address, such as name@example.com.");

/** An empty value clears the field. */
export function clearable<T>(field: z.ZodType<T>): z.ZodType<T | null> {
  return z.preprocess((value) => (value === "" ? null : value), field.nullable());
}

/** An order's or sample's id in a path. NUL, which PostgreSQL refuses, becomes a character that no id has. */
export const recordId = z
  .string()
  .trim()
  .overwrite((id) => id.replaceAll("\0", "\ufffd"));
