/** Someone who may run a method. */
export interface AuthorizedAnalyst {
  name: string;
  /** The last day that they may. */
  valid_until?: string | undefined;
}

const plain = (name: string): string => name.normalize().trim().replace(/\s+/g, " ").toLowerCase();

/** A sentence, if the analyst was not authorized on that day. A method that lists nobody is open to all. */
export function whyUnauthorized(
  analyst: string,
  authorized: readonly AuthorizedAnalyst[],
  day: string,
): string | null {
  const ends = authorized
    .filter(({ name }) => plain(name) === plain(analyst))
    .map(({ valid_until = day }) => valid_until);
  if (authorized.length === 0 || ends.some((end) => end >= day)) return null;
  return ends.length === 0
    ? `${analyst} was not authorized to run the method.`
    : `The authorization of ${analyst} to run the method ended on ${ends.sort().at(-1)}.`;
}
