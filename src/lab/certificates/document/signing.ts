import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import { CATEGORY_NAMES, type CategoryName } from "../../../rules/catalog/category-names.ts";
import type { Results } from "../../../rules/results/lab-data.ts";
import type { FrozenFile, Snapshot } from "../../samples/snapshot.ts";
import type { Certificate, Fact, Signatory } from "./certificate.ts";
import { infoText, present, timeIn } from "./wording.ts";

/** The SHA-256 of each image that was fetched from a `signature` URL, by that URL. */
export type FetchedSignatures = ReadonlyMap<string, string>;

/** Where the image beside a category's signatory comes from, if one may print. */
export function signatureSource(
  { signatures, signed_in_person }: Snapshot,
  { categories }: Results,
  category: CategoryName,
): { url?: string; file?: FrozenFile | undefined } {
  const signed = signed_in_person[category];
  const name = infoText(categories[category], "signatory_name");
  const url = infoText(categories[category], "signature");
  if (signed === false) return {};
  if (signed === undefined && url !== null) return { url };
  return name !== null && Object.hasOwn(signatures, name) ? { file: signatures[name] } : {};
}

/** Every stored image that the certificate prints as a signature. */
export function signatureFiles(snapshot: Snapshot, results: Results): FrozenFile[] {
  return present([
    ...CATEGORY_NAMES.map((category) => signatureSource(snapshot, results, category).file),
    ...snapshot.approvals.map(({ signature }) => signature),
  ]);
}

export function signatoryOf(
  snapshot: Snapshot,
  results: Results,
  category: CategoryName,
  fetched: FetchedSignatures,
): Signatory | null {
  const name = infoText(results.categories[category], "signatory_name");
  const title = infoText(results.categories[category], "signatory_title");
  const { url, file } = signatureSource(snapshot, results, category);
  const image = (url === undefined ? file?.sha256 : fetched.get(url)) ?? null;
  const signed = snapshot.signed_in_person[category];
  // On a draft, the named signatory may still turn out to be the publisher.
  const isMissing = signed === false && snapshot.version !== null;
  const state = signed || url || file ? "signed" : isMissing ? "unsigned" : "named";
  return name || title || image ? { name, title, image, state } : null;
}

export function approvalFacts({ approvals, lab }: Snapshot, category: CategoryName): Fact[] {
  return approvals
    .filter((approval) => approval.category === category)
    .map(({ name, date, meaning }) => ({ label: meaning, text: `${name}, ${timeIn(lab.time_zone, date)}` }));
}

/** One for each time that someone approved, with the assays that they approved then. */
export function approvalsOf({ approvals, lab }: Snapshot): Certificate["authorization"]["approvals"] {
  const occasions = new Map(approvals.map((approval) => [`${approval.date} ${approval.name}`, approval]));
  return [...occasions.values()].map(({ name, date, meaning, signature }) => {
    const together = approvals.filter((approval) => approval.date === date && approval.name === name);
    const assays = together.map(({ category }) => CATEGORIES[category].title).join(", ");
    return {
      name,
      image: signature?.sha256 ?? null,
      lines: [`${meaning}: ${assays}`, timeIn(lab.time_zone, date)],
    };
  });
}
