/** Samples are read, and stored, this many at a time. */
const SAMPLES_AT_A_TIME = 25;

export function* inParts<T>(items: readonly T[], size = SAMPLES_AT_A_TIME): Iterable<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
