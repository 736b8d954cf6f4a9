import { distinctRows } from "../../../rules/results/assays.ts";
import type { CategoryResult, CompoundResult, Report, Status } from "../../../rules/results/lab-data.ts";
import { isByWeight, type ShownRow } from "../../../rules/results/shown.ts";
import { COMPLETED, FAILED, PASSED } from "../../../rules/results/statuses.ts";
import { figureText } from "../../../rules/samples/list-cells.ts";
import type { Column, Row, Table } from "./certificate.ts";
import { LENIENT_MARK } from "./limit-notices.ts";
import { rowVerdict, UNDECIDED } from "./verdicts.ts";
import { flagOf, present, unitSymbol } from "./wording.ts";

/** A column is printed only if some row has a cell for it. */
interface ColumnRule {
  heading: string;
  kind: Column["kind"];
  cell(row: ShownRow): string | null | undefined;
  /** The figure that it shows, where that may be of dry weight. The heading then says so. */
  dried?(row: ShownRow): Report | undefined;
  units?(row: ShownRow): string | undefined;
  /** Moves to a note under each row when the page is too narrow for the column. */
  optional?: true;
}

/**
 * In characters: the width between the names and the verdicts, and the width that each column is guaranteed.
 */
const TABLE_WIDTH = 78;
const WIDEST_COLUMN = 15;
const COLUMN_GAP = 2;
const LONG_TABLE = 20;
const LETTERS = "abcdefgh";

const reportUnits = (row: CompoundResult) => row.report.units;
const detail = (heading: string, cell: ColumnRule["cell"], units?: ColumnRule["units"]): ColumnRule => ({
  heading,
  kind: "detail",
  cell,
  units,
  optional: true,
});

const RESULT: ColumnRule = {
  heading: "Result",
  kind: "result",
  cell: (row) => row.report.text,
  dried: (row) => row.dry_report,
  units: reportUnits,
};

const RESULT_COLUMNS: readonly ColumnRule[] = [
  RESULT,
  {
    heading: "Uncertainty",
    kind: "figure",
    cell: ({ report }) => report.uncertainty && `± ${report.uncertainty}`,
    units: reportUnits,
    optional: true,
  },
  {
    heading: "Result",
    kind: "figure",
    cell: (row) => row.secondary_report?.text,
    dried: (row) => row.dry_secondary_report,
    units: (row) => row.secondary_report?.units,
  },
  {
    heading: "As received",
    kind: "detail",
    cell: (row) => row.as_received?.text,
    units: (row) => row.as_received?.units,
  },
  { heading: "LOD", kind: "detail", cell: (row) => row.report.lod, units: reportUnits },
  { heading: "LOQ", kind: "detail", cell: (row) => row.report.loq, units: reportUnits },
  detail("ULOQ", (row) => row.report.max, reportUnits),
  detail("RSD", (row) => row.rsd),
  detail("RPD", (row) => row.rpd),
  detail("Spike", (row) => row.spike),
  detail("SD", (row) => row.stdev),
  detail(
    "Purity",
    (row) => row.purity_percent,
    () => "%",
  ),
  { heading: "Qualifiers", kind: "figure", cell: (row) => row.qualifiers, optional: true },
];

const PORTIONS = ["per_unit", "per_serving", "per_container"] as const;

const PORTION_COLUMNS = PORTIONS.flatMap((portion): ColumnRule[] => {
  const units = (row: CompoundResult) => row[portion]?.units;
  const amount = ({ [portion]: figure }: CompoundResult) =>
    figure && present([figure.text, figure.uncertainty]).join(" ± ");
  return [
    { heading: "Result", kind: "result", cell: amount, units },
    { heading: "Limit", kind: "figure", cell: (row) => row[portion]?.limit, units },
  ];
});

/** With the notes that their cells refer to. */
export function tablesOf(result: CategoryResult): { tables: Table[]; notes: string[] } {
  const rows = distinctRows(result);
  const footnotes = footnotedLimits(rows);
  const limits: ColumnRule = {
    heading: "Limit",
    kind: "figure",
    cell: (row) => limitOf(row, footnotes),
    units: reportUnits,
  };
  const totals = new Set<CompoundResult>(result.totals);
  const assayAccredited = flagOf(result.info_fields.accredited);
  const row = (source: CompoundResult, verdict: Row["verdict"]) => ({
    source,
    name:
      source.display_name +
      accreditationMark(source, assayAccredited) +
      (source.overridden_limits ? ` ${LENIENT_MARK}` : ""),
    total: totals.has(source),
    verdict,
  });
  const portioned = rows.filter((source) => PORTIONS.some((portion) => source[portion]));
  const claimed = rows.filter((source) => source.label);
  const tables = present([
    table(
      "Analyte",
      [...RESULT_COLUMNS, limits],
      rows.map((source) => row(source, rowVerdict(source))),
    ),
    portioned.length > 0 &&
      table(
        "Per portion",
        PORTION_COLUMNS,
        portioned.map((source) => row(source, portionVerdict(source))),
      ),
    claimed.length > 0 &&
      table(
        "Label claim",
        CLAIM_COLUMNS,
        claimed.map((source) => row(source, rowVerdict({ status: source.label?.status ?? COMPLETED }))),
      ),
  ]);
  return { tables, notes: [...footnotes].map(([words, mark]) => `${mark} Limit: ${words}`) };
}

/** A long table is set in two halves, which have no room for a limit in words. Each gets a letter instead. */
function footnotedLimits(rows: readonly CompoundResult[]): Map<string, string> {
  const texts = [...new Set(present(rows.map((row) => row.limit_text)))].filter((text) => text.length > 6);
  if (rows.length < LONG_TABLE || texts.length > LETTERS.length) return new Map();
  return new Map(texts.map((text, at) => [text, `(${LETTERS[at]})`]));
}

/** The result in the unit of a claim such as 10 mg/serving. */
function asClaimed(row: CompoundResult): string | undefined {
  const portion = PORTIONS.map((key) => row[key]).find((each) => each?.units === row.label?.claim?.units);
  return portion && figureText(portion);
}

const CLAIM_COLUMNS: readonly ColumnRule[] = [
  { ...RESULT, cell: (row) => (asClaimed(row) ? undefined : row.report.text) },
  { heading: "Result", kind: "result", cell: asClaimed },
  {
    heading: "Claim",
    kind: "figure",
    cell: (row) => (row.label?.claim ? undefined : row.label_claim),
    units: reportUnits,
  },
  {
    heading: "Claim",
    kind: "figure",
    cell: ({ label }) => label?.claim && `${label.claim.value} ${label.claim.units}`,
  },
  { heading: "Variance", kind: "figure", cell: (row) => row.label?.variance, units: () => "%" },
  {
    heading: "Tolerance",
    kind: "figure",
    cell: (row) => row.label_tolerance && `± ${row.label_tolerance}`,
    units: () => "%",
  },
];

export const ACCREDITATION_NOTES = [
  { mark: " †", note: "† Outside the lab's accreditation." },
  { mark: " ‡", note: "‡ Within the lab's accreditation." },
] as const;

function accreditationMark(row: CompoundResult, assayAccredited: boolean | null): string {
  const accredited = flagOf(row.accredited);
  if (accredited === null || accredited === assayAccredited) return "";
  return ACCREDITATION_NOTES[accredited ? 1 : 0].mark;
}

function limitOf(row: CompoundResult, footnotes: ReadonlyMap<string, string>): string {
  const { limit, limitrangelow: low, limitrangehigh: high } = row.report;
  const range = low && high ? `${low} to ${high}` : (low && `≥ ${low}`) || (high && `≤ ${high}`);
  // Beside words such as "Absent", a limit of zero says nothing more.
  const isSaidInWords = row.limit_text !== undefined && Number(limit) === 0;
  const ceiling =
    limit && !isSaidInWords && (flagOf(row.option_limit_greater_than_or_equal) ? `< ${limit}` : limit);
  const mark = footnotes.get(row.limit_text ?? "");
  if (mark) return present([present([ceiling, range]).join("; "), mark]).join(" ");
  return present([ceiling, range, row.limit_text]).join("; ");
}

function portionVerdict(row: CompoundResult): Row["verdict"] {
  const limited = present(PORTIONS.map((portion) => row[portion])).filter((portion) => portion.limit);
  const some = (status: Status) => limited.some((portion) => portion.status === status);
  if (some(FAILED)) return rowVerdict({ status: FAILED });
  if (some(COMPLETED)) return UNDECIDED;
  return some(PASSED) ? rowVerdict({ status: PASSED }) : null;
}

type Entry = Pick<Row, "name" | "total" | "verdict"> & { source: CompoundResult };

function table(subject: string, rules: readonly ColumnRule[], entries: Entry[]): Table {
  const filled = present(rules.map((rule) => fill(rule, entries)));
  let room = filled.reduce(
    (left, { rule, width }) => (rule.optional ? left : left - width - COLUMN_GAP),
    TABLE_WIDTH,
  );
  const shown = filled.filter(({ rule, width, longest }) => {
    if (!rule.optional) return true;
    if (width + COLUMN_GAP > room || longest > WIDEST_COLUMN) return false;
    room -= width + COLUMN_GAP;
    return true;
  });
  // Spare width goes to columns whose text would otherwise wrap, such as a limit given in words.
  for (const column of shown) {
    const more = Math.max(0, Math.min(column.longest - column.width, room, WIDEST_COLUMN));
    column.width += more;
    room -= more;
  }
  const crowdedOut = filled.filter((column) => !shown.includes(column));
  return {
    subject,
    columns: shown.map(({ rule: { kind }, heading, units, width }) => ({ heading, units, width, kind })),
    judged: entries.some((entry) => entry.verdict),
    rows: entries.map(({ name, total, verdict }, at) => {
      const notes = crowdedOut.map(
        ({ rule, cells, units }) => cells[at] && present([`${rule.heading}:`, cells[at], units]).join(" "),
      );
      const cells = shown.map((column) => column.cells[at] ?? "");
      return { name, cells, verdict, total, note: present(notes).join(" · ") || null };
    }),
  };
}

function fill(rule: ColumnRule, entries: Entry[]) {
  const cells = entries.map(({ source }) => rule.cell(source) ?? "");
  const example = entries[cells.findIndex(Boolean)];
  if (!example) return null;
  const units = unitSymbol(rule.units?.(example.source) ?? "");
  const longest = Math.max(...cells.map((cell) => cell.length));
  const heading = isByWeight(rule.dried?.(example.source)) ? "Dry weight" : rule.heading;
  // Headings are set smaller, and in letters narrower than figures.
  const least = Math.ceil(Math.max(heading.length, units.length) * 0.8);
  return { rule, heading, cells, units, longest, width: Math.min(Math.max(longest, least), WIDEST_COLUMN) };
}
