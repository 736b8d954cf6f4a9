import damerauLevenshtein from "damerau-levenshtein";

/** How many letters must be added, dropped, changed or swapped with a neighbor to turn `a` into `b`. */
export function editDistance(a: string, b: string): number {
  return damerauLevenshtein(a, b).steps;
}
