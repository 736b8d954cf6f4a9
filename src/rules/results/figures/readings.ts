import { type Author, type Origin, type Readings, union } from "./figure-set.ts";

export function authorKey({ type, id }: Author): string {
  return `${type}:${id}`;
}

/** What the origin of a figure gets from its readings: whoever typed one is among its authors. */
export function restingOn(readings: Readings, history: Partial<Origin> = {}): Partial<Origin> {
  const typists = new Map(readings.typists.map((typist) => [authorKey(typist), typist]));
  return {
    ...history,
    authors: union(history.authors ?? [], [...typists.keys()]),
    readings: { ...readings, typists: [...typists.values()] },
  };
}
