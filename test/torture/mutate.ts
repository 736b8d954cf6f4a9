import { pick, type Random } from "./random.ts";

// Nothing here is a URL or a host, so no mutation can make the server call anywhere.
const JUNK_TEXT = [
  ...[
    "",
    " ",
    "0",
    "-1",
    "-0",
    "1e30",
    "1e-30",
    "1e999",
    "NaN",
    "Infinity",
    "0x10",
    "1,5",
    ".",
    "9".repeat(41),
    "2147483648",
  ],
  ...[
    "null",
    "true",
    "[]",
    "{}",
    '{"categories":[]}',
    '"',
    "'; drop table labs; --",
    "%",
    "%zz",
    "\0",
    "\r\n",
    "\u202e",
    "😀",
    "ǅ",
  ],
  ...[
    "__proto__",
    "constructor",
    "toString",
    "#import",
    "<b>",
    "=1+1",
    "../..",
    "0000-00-00",
    "0000-01-01",
    "9999-12-31",
  ],
  ...[
    "9999-12-31T23:59:59-23:59",
    "2026-02-30",
    "mg/unit",
    "mg/container",
    "%",
    "cq",
    "total_thc",
    "below_loq",
    "x".repeat(300),
  ],
];

const JUNK_JSON = [
  ...JUNK_TEXT,
  "\ud800",
  null,
  true,
  false,
  0,
  -1,
  1.5,
  1e308,
  [],
  {},
  [[]],
  [null],
  { name: null },
];

const KEYS =
  `value finding lod loq limit limitrangelow limitrangehigh max uncertainty label_claim label_tolerance
  limit_per_serving unit_weight ml_weight units_per_serving moisture_percent digits digits_method status input_units
  report_units secondary_report_units date_tested decision_rule name type_id metadata __proto__ constructor`.split(
    /\s+/,
  );

export const junk = (random: Random): string => pick(random, JUNK_TEXT);

/** Replaces, removes, adds or repeats one thing somewhere in a JSON value. */
export function mutateJson(random: Random, value: any): any {
  if (typeof value !== "object" || value === null || random() < 0.02) return pick(random, JUNK_JSON);
  const entries = Object.entries(value);
  const at = Math.floor(random() * entries.length);
  const chance = random();
  if (chance < 0.15 || entries.length === 0)
    entries.push([pick(random, KEYS), random() < 0.5 ? (random() * 9).toFixed(2) : pick(random, JUNK_JSON)]);
  else if (chance < 0.2) entries.splice(at, 1);
  else if (chance < 0.23) entries.push(entries[at]);
  else entries[at] = [entries[at][0], mutateJson(random, entries[at][1])];
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** Cuts, overwrites, drops or repeats a few bytes. */
export function mutateBytes(random: Random, bytes: Buffer): Buffer {
  const at = Math.floor(random() * bytes.length);
  const end = at + 1 + Math.floor(random() * 8);
  const middle = pick(random, [
    null,
    Buffer.from([Math.floor(random() * 256)]),
    Buffer.alloc(0),
    Buffer.from(pick(random, ["\r\n", "--", "&", "=", "%", '"', ";"])),
    bytes.subarray(Math.floor(random() * at), end),
  ]);
  return middle ? Buffer.concat([bytes.subarray(0, at), middle, bytes.subarray(end)]) : bytes.subarray(0, at);
}
