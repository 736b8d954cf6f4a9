import type { AssayCategory } from "./category-names.ts";

export interface Compound {
  /** Lower snake case, unique among all names and synonyms. */
  readonly name: string;
  readonly displayName: string;
  readonly category: AssayCategory;
  readonly otherCategories: readonly AssayCategory[];
  /** Other keys that a submission may use; results are stored under `name`. */
  readonly synonyms: readonly string[];
  readonly cas?: string;
  /** Further CAS numbers that labs and state rules cite, such as that of one enantiomer. */
  readonly otherCas?: readonly string[];
  /** A chemical element's symbol. */
  readonly symbol?: string;
  /** An acidic cannabinoid, which loses mass when it is decarboxylated. */
  readonly acid?: boolean;
  /** Makes this a group: the sum of these compounds, which may be groups themselves. */
  readonly members?: readonly string[];
  /** A figure worked out by a formula (`total_thc`), never a part of a sum. */
  readonly total?: boolean;
  /** Makes this total a lab's own sum. */
  readonly parts?: readonly SumPart[];
}

export interface SumPart {
  name: string;
  factor: string;
}

export interface Catalog {
  readonly compounds: readonly Compound[];
  /** The operator's own and a lab's sums, from which another process or thread can make the same catalog. */
  readonly added: readonly Compound[];
  /** Looks a compound up by its exact name or synonym. */
  find(name: string): Compound | undefined;
  /** Includes the compounds that name the category among their `otherCategories`. */
  inCategory(category: AssayCategory): readonly Compound[];
  /** The nearest canonical names to one that is not listed, best first. */
  suggest(name: string, category: AssayCategory): string[];
}
