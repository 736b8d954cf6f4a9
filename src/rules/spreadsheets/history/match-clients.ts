import { comparable } from "../../samples/entry-warnings.ts";
import { quote } from "../report.ts";
import { addTo } from "./groups.ts";
import type { PastSample } from "./past-sample.ts";

type Named = PastSample["client"];

/** One of the lab's clients or, without an id, one to be made. Rows of one client get the same object. */
export interface Owner {
  id?: number;
  name: string;
  license_number: string | null;
}

export type ClientMatch = Owner | { doubt: string };

/** "N/A", "pending" and "0000" stand in many clients' rows, and tell none apart. */
const licenseKey = (text: string | null): string => (/[1-9]/.test(text ?? "") ? comparable(text) : "");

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
  const distinct = [...new Map(rows.map((row) => [`${row.name}\n${row.license}`, row])).values()];
  const licensed = distinct.filter(({ license }) => licenseKey(license));
  const knownByLicense = grouped(known, ({ license_number }) => licenseKey(license_number));
  const knownByName = grouped(known, ({ name }) => comparable(name));
  const rowsByLicense = grouped(licensed, ({ license }) => licenseKey(license));
  const rowsByName = grouped(licensed, ({ name }) => comparable(name));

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
    if (!other && !second) return namesake;
    const clash = other ? `also goes with ${quote(other)}` : "fits more than one client";
    return {
      doubt: `No client has the license ${quote(license)}, and the name ${quote(name)} ${clash}. Correct it, or first give that license to a client.`,
    };
  }

  function byName({ name }: Named): ClientMatch {
    const key = comparable(name);
    if (!key) return { doubt: "The row names no client." };
    const [only = { name, license_number: null }, another] = new Set<ClientMatch>([
      ...knownByName(key),
      ...rowsByName(key).map(match),
    ]);
    return another
      ? { doubt: `${quote(name)} could be more than one client. Give the row a license.` }
      : only;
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
