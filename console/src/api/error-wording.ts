import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import { COMPOUND_KEYS } from "../../../src/rules/results/compound-keys.ts";
import { keyLabel } from "../../../src/rules/results/labels.ts";
import { CLIENT_FIELDS, LAB_ONLY_FIELDS } from "../../../src/rules/samples/fields.ts";
import { AssayError, ConnectionError } from "../../../src/sdk/index.ts";

const SAMPLE_FIELDS = new Map(Object.entries({ ...CLIENT_FIELDS, ...LAB_ONLY_FIELDS }));
const RESULT_KEYS = new Set([
  ...COMPOUND_KEYS.keys(),
  ...Object.values(CATEGORIES).flatMap(({ fields }) => [...fields.keys()]),
]);
/** Those of limits and of publishing, as their forms have them. */
const OTHER_LABELS = new Map([
  ["valid_from", "In force from"],
  ["valid_until", "Known to end on"],
  ["uncertainty_percent", "Uncertainty"],
  ["max_loq", "Highest LOQ allowed"],
  ["date_published", "Date on the certificate"],
]);
/** A name such as `unit_weight`, unless it is part of a file's name, an address or quoted text. */
const API_NAME =
  /(?<![\w"“./@-])(?:[a-z]+(?:_[a-z]+)+|lo[dq]|(?<=: )max|limitrange(?:low|high))(?![\w"”/@-]|\.\w)/g;

/** A message names a field as the API does, and the screen has its label. */
export function withFieldLabels(message: string): string {
  return message.replace(API_NAME, (name) => {
    const label =
      OTHER_LABELS.get(name) ?? (RESULT_KEYS.has(name) ? keyLabel(name) : SAMPLE_FIELDS.get(name)?.label);
    return label ? `“${label}”` : name;
  });
}

/** `samples.0.batch_size` is "Sample 1, Batch size". */
function fieldLabel(name: string): string {
  const [, list, index, field = name] = /^(\w+)s\.(\d+)\.?(.*)$/.exec(name) ?? [];
  const words =
    OTHER_LABELS.get(field) ??
    SAMPLE_FIELDS.get(field)?.label ??
    field.replace(/_id(s?)$/, "$1").replaceAll(/[_.]/g, " ");
  const label = [list && `${list} ${Number(index) + 1}`, words].filter(Boolean).join(", ");
  return label.charAt(0).toUpperCase() + label.slice(1);
}

/** Messages about fields that are not on the screen, each with its field's name where that helps. */
export function aboutFields(details: readonly [name: string, messages: string[]][]): string[] {
  return details.map(([name, messages]) =>
    [...(name === "file" ? [] : [`${fieldLabel(name)}:`]), ...messages].join(" "),
  );
}

/** Gives an error the screen's names for its fields, and says what a lost answer means. */
export function forDisplay(error: unknown): unknown {
  if (error instanceof ConnectionError) {
    error.message = error.idempotencyKey
      ? "The server did not answer, so this may or may not have been done. Try again: it will not be done twice."
      : "The server did not answer. Check the connection, and try again.";
  } else if (error instanceof AssayError && error.code === "unexpected_answer") {
    error.message = "The server cannot be reached just now. Try again shortly.";
  } else if (error instanceof AssayError && error.code === "event_refused") {
    // The console rules out no other event.
    error.message = "Nothing was changed, since it would suspend a certificate.";
  } else if (error instanceof AssayError) {
    for (const [name, messages] of Object.entries(error.details))
      error.details[name] = messages.map(withFieldLabels);
    const ofFields = aboutFields(Object.entries(error.details)).join(" ");
    error.message = ofFields || withFieldLabels(error.message);
  }
  return error;
}
