/** Advice to remove from the importer's message, since the console has a form for aliases. */
const ALIAS_ADVICE = / Correct it, say what it means .*/;

/** Each option as its field is labelled, where that is not just its name with a capital. */
const LABELS = new Map([
  ["hidden", "Hidden rows and columns"],
  ["keep controls", "Keep earlier controls"],
  ["keep withdrawn", "Keep withdrawn results"],
]);

/** The importer's messages name options as a program sends them. This names the fields on the screen. */
export function inFieldWords(message: string): string {
  return message
    .replace(ALIAS_ADVICE, "")
    .replace(/ with the "prefer" option/, " above")
    .replace(/needs a profile|make a profile/, (words) =>
      words.startsWith("needs") ? "needs its columns pointed at" : "point at its columns",
    )
    .replace(/id, lims_id or regulator_sample_id/, "id, LIMS id or regulator's id")
    .replace(
      /the "([a-z ]+)" option/g,
      (_, name: string) => `the field “${LABELS.get(name) ?? name.charAt(0).toUpperCase() + name.slice(1)}”`,
    );
}

/** Whether changing an import option can resolve this problem. */
export function needsOption(message: string): boolean {
  return inFieldWords(message).includes("the field “");
}
