import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import { COMPOUND_KEYS } from "../../../src/rules/results/compound-keys.ts";
import { CLIENT_FIELDS, LAB_ONLY_FIELDS } from "../../../src/rules/samples/fields.ts";
import { AssayError, ConnectionError } from "../../../src/sdk/index.ts";
import { keyLabel } from "../results/labels.ts";

// The server's error messages are written for programmers. This file rewords them for people using the
// console.

const BY_CODE = new Map([
  ["missing_api_key", "Your session has ended. Sign in again."],
  ["session_changed", "Someone else has signed in with this browser since this tab was opened."],
  [
    "precondition_failed",
    "Someone changed this meanwhile, so nothing was done. Look it over, then try again.",
  ],
  [
    "publication_held",
    "Nothing was published: a check has opened meanwhile. Look at the checks, then try again.",
  ],
  ["event_refused", "Nothing was changed, so no certificate was suspended."],
  ["idempotency_key_reused", "This may have been done already. Reload the page to see."],
  ["unexpected_answer", "The server cannot be reached just now. Try again shortly."],
]);

const SAMPLE_FIELDS = new Map(Object.entries({ ...CLIENT_FIELDS, ...LAB_ONLY_FIELDS }));
const RESULT_KEYS = new Set([
  ...COMPOUND_KEYS.keys(),
  ...Object.values(CATEGORIES).flatMap(({ fields }) => [...fields.keys()]),
]);
/** A name such as `unit_weight`, unless it is part of a file's name or of quoted text. */
const API_NAME = /(?<![\w"“./-])[a-z]+(?:_[a-z]+)+(?![\w"”/-]|\.\w)/g;

/** Applied in order. */
const PHRASES: readonly [RegExp, string][] = [
  [/ Check the id\./, ""],
  [/Edit it with enabled=true first/, "Switch it on first"],
  [/From there you can .* it\./, "Someone changed its status meanwhile."],
  [/Uncancel it/, "Restore it"],
  [
    /Send a number that is not negative, such as 12.5/,
    "Enter zero or more, without commas, such as 1200 or 12.5",
  ],
  [/Send a (real )?date as YYYY-MM-DD/, "Enter a real date, with a four-digit year"],
  [/Send a value or a finding\..*/, "Enter a result, or NT if it was not tested."],
  [/or POST the whole set again/, "or remove the assay and enter it again"],
  [/Send digits to/, "Add the field “Digits” to"],
  [/ For a result with no number, such as ND, send finding instead\./, ""],
  [/To claim none, send a limit/, "To claim none, enter a limit"],
  [/No override_reason lifts this/, "This cannot be overridden"],
  [/send an override_reason/, "give a reason to go ahead"],
  [/Send test_package_ids, regulator_sample_id or both/, "Change the tests, the regulator's id or both"],
  [/Send one file.*/, "Choose one file."],
  [/true, false, 1 or 0/, "yes or no"],
  [/Send true or false/, "Choose yes or no"],
  [/Send (\w+) in info_fields/, "Enter $1"],
  [/Send (?=(a|an|the) (?!file|smaller|current)|\w+_)/, "Enter "],
  [/Send a smaller file/, "Choose a smaller file"],
  [/Submit (results|them)/, "Enter $1"],
  [/(Use|GET) [^.]*\/v0\/[^.]*\./, "Choose from the list."],
  [/Use the ids of test packages that the lab offers/, "The lab no longer offers one of these tests"],
  [/ with --[\w-]+( CIDR)?/, ""],
];

export function inLabWords(message: string): string {
  const text = PHRASES.reduce((sofar, [phrase, words]) => sofar.replace(phrase, words), message);
  return text.replace(API_NAME, (name) => {
    const label = RESULT_KEYS.has(name) ? keyLabel(name) : SAMPLE_FIELDS.get(name)?.label;
    return label ? `“${label}”` : name;
  });
}

/** `samples.0.batch_size` is "Sample 1, Batch size". */
function fieldLabel(name: string): string {
  const [, list, index, field = name] = /^(\w+)s\.(\d+)\.?(.*)$/.exec(name) ?? [];
  const words = SAMPLE_FIELDS.get(field)?.label ?? field.replace(/_id(s?)$/, "$1").replaceAll(/[_.]/g, " ");
  const label = [list && `${list} ${Number(index) + 1}`, words].filter(Boolean).join(", ");
  return label.charAt(0).toUpperCase() + label.slice(1);
}

/** Messages about fields that are not on the screen, each with its field's name where that helps. */
export function aboutFields(details: readonly [name: string, messages: string[]][]): string[] {
  return details.map(([name, messages]) =>
    [...(name === "file" ? [] : [`${fieldLabel(name)}:`]), ...messages].join(" "),
  );
}

/** Rewords an error in place. Its status and code stay, for the code that handles it. */
export function reword(error: unknown): unknown {
  if (error instanceof ConnectionError) {
    error.message = error.idempotencyKey
      ? "The server did not answer, so this may or may not have been done. Try again: it will not be done twice."
      : "The server did not answer. Check the connection, and try again.";
  } else if (error instanceof AssayError) {
    for (const [name, messages] of Object.entries(error.details))
      error.details[name] = messages.map(inLabWords);
    const ofFields = aboutFields(Object.entries(error.details)).join(" ");
    error.message = BY_CODE.get(error.code) ?? (ofFields || inLabWords(error.message));
  }
  return error;
}
