/** How a noun is written in each place: "test package" as `test_package`, `TestPackage` and `testpackage`. */
export function wordsFor({ noun, plural = `${noun}s` }: { noun: string; plural?: string }) {
  const titled = (words: string) =>
    words.replace(/(?:^| )(\w)/g, (_, letter: string) => letter.toUpperCase());
  return {
    plural,
    one: `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`,
    key: noun.replaceAll(" ", "_"),
    listKey: plural.replaceAll(" ", "_"),
    title: titled(noun),
    listTitle: titled(plural),
    path: `/v0/labs/${noun.replaceAll(" ", "")}/{id}`,
    listPath: `/v0/labs/${plural.replaceAll(" ", "")}`,
  };
}

/** The ETag of a record that has not been saved yet. As `If-Match`, it keeps a save from replacing one. */
export const UNSAVED_ETAG = '"none"';
