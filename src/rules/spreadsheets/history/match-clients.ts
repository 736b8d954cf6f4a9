import { comparable, licenseKey } from "../../samples/entry-warnings.ts";
import { addTo } from "../add-to.ts";
import { quote } from "../report.ts";
import { listNames } from "../select-samples.ts";
import type { PastSample } from "./past-sample.ts";

type Named = PastSample["client"];

/** One of the lab's clients or, without an id, one to be made. Rows of one license get the same object. */
export interface Owner {
  id?: number;
  name: string;
  license_number: string | null;
  /** Where this is a further license of the client. */
  license_id?: number | null;
}

export type ClientMatch = Owner | { doubt: string };

/** A business has a few names over the years. A license with more is a placeholder, or the lab's or a distributor's. */
const MOST_NAMES = 3;

/** Whether the former system kept these rows under more than one client. */
const wereApart = (rows: readonly Named[]): boolean =>
  new Set(rows.flatMap(({ number }) => comparable(number) || [])).size > 1;

function isSameClient(a: ClientMatch, b: ClientMatch): boolean {
  return a === b || ("id" in a && "id" in b && a.id !== undefined && a.id === b.id);
}

function grouped<T>(items: readonly T[], keyOf: (item: T) => string): (key: string) => T[] {
  const groups = new Map<string, T[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return (key) => (key && groups.get(key)) || [];
}

/**
 * Finds whose each row is: by its license, whatever the name, and else by its name. The answers do not depend on
 * the order of the rows, nor on which of their clients an earlier run has made.
 */
export function clientMatcher(known: readonly Owner[], rows: readonly Named[]): (row: Named) => ClientMatch {
  const distinct = [...new Map(rows.map((row) => [JSON.stringify(row), row])).values()];
  const licensed = distinct.filter(({ license }) => licenseKey(license));
  const knownByLicense = grouped(known, ({ license_number }) => licenseKey(license_number));
  const knownByName = grouped(known, ({ name, license_id }) => (license_id ? "" : comparable(name)));
  const rowsByLicense = grouped(licensed, ({ license }) => licenseKey(license));
  const rowsByName = grouped(licensed, ({ name }) => comparable(name));
  const allByName = grouped(distinct, ({ name }) => comparable(name));

  function byLicense({ license }: Named): ClientMatch {
    const key = licenseKey(license);
    const [holder, another] = knownByLicense(key);
    if (another) return { doubt: `More than one client has the license ${quote(license)}. Correct one.` };
    if (holder) return holder;

    const names = rowsByLicense(key).flatMap(({ name }) => (comparable(name) ? name : []));
    const [name] = names;
    if (!name) return { doubt: `No client has the license ${quote(license)}, and the row names none.` };
    const namesakes = new Set(names.flatMap((each) => knownByName(comparable(each))));
    const licenses = [
      ...[...namesakes].map(({ license_number }) => license_number),
      ...names.flatMap((each) => rowsByName(comparable(each)).map((row) => row.license)),
    ];
    const other = licenses.find((each) => ![key, ""].includes(licenseKey(each)));
    const [namesake = { name, license_number: license }, second] = namesakes;
    const unheld = (clash: string) => ({
      doubt: `No client has the license ${quote(license)}, and ${clash}. Correct it, or first give that license to a client.`,
    });
    if (other) return unheld(`the name ${quote(name)} also goes with ${quote(other)}`);
    if (second) return unheld(`the name ${quote(name)} fits more than one client`);
    // A client that the lab has is found by its name alone here, so no other name may come with it.
    const hasOtherNames = new Set(names.map(comparable)).size > (namesakes.size > 0 ? 1 : MOST_NAMES);
    if (hasOtherNames || wereApart(rowsByLicense(key)))
      return unheld(`it stands with more than one client: ${listNames([...new Set(names)])}`);
    return namesake;
  }

  function byName({ name }: Named): ClientMatch {
    const key = comparable(name);
    if (!key) return { doubt: "The row names no client." };
    const found: ClientMatch[] = [...knownByName(key), ...rowsByName(key).map(match)];
    const [only = { name, license_number: null }] = found;
    const another = found.some((each) => !isSameClient(each, only));
    // The name may be a brand's, whose other samples came under its distributor's license.
    const isAlias = !("doubt" in only) && comparable(only.name) !== key;
    if (another || isAlias)
      return { doubt: `${quote(name)} could be more than one client. Give the row a license.` };
    if (!wereApart(allByName(key))) return only;
    return {
      doubt: `${quote(name)} has more than one client id. Give each its own name or license, or leave that column out with the "skip" option.`,
    };
  }

  const matches = new Map<string, ClientMatch>();
  function match(row: Named): ClientMatch {
    const license = licenseKey(row.license);
    const key = license || ` ${comparable(row.name)}`;
    const found = matches.get(key) ?? (license ? byLicense(row) : byName(row));
    matches.set(key, found);
    return found;
  }
  return match;
}
