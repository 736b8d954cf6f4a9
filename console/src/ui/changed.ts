/**
 * The fields that differ from what was shown. Sending only these preserves a colleague's edits to the others.
 */
export function changedFrom<Fields extends object>(shown: object, entered: Fields): Partial<Fields> {
  const before = new Map(Object.entries(shown));
  const changed = Object.entries(entered).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(before.get(name)),
  );
  return Object.fromEntries(changed) as Partial<Fields>;
}
