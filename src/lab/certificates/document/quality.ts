import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import { type BatchStatus, CONTROL_KINDS, type ControlKind, KINDS } from "../../../rules/qc/kinds.ts";
import type { Results } from "../../../rules/results/lab-data.ts";
import type { FrozenBatch, Snapshot } from "../../samples/snapshot.ts";
import type { Assay, Column, Fact, Table, Verdict } from "./certificate.ts";
import { factsOf, present } from "./wording.ts";

type Control = FrozenBatch["controls"][number];
type NameOf = (compound: string) => string;

const OUT_MARK = "*";
/** In characters, as in a table of results. */
const TABLE_WIDTH = 78;
const NARROWEST_COLUMN = 8;

const VERDICTS: Record<BatchStatus, Verdict> = {
  passed: { label: "Within criteria", tone: "pass" },
  accepted: { label: "Accepted", tone: "caution" },
  open: { label: "Incomplete", tone: "caution" },
  failed: { label: "Outside criteria", tone: "fail" },
  invalidated: { label: "Invalidated", tone: "fail" },
};

/** The QC page: a section for each batch, laid out as an assay is, with a column for each kind of control. */
export function qualityOf({ qc }: Snapshot, results: Results): Assay[] {
  return qc.map((batch) => {
    const rows = results.categories[batch.category]?.compounds ?? [];
    const nameOf: NameOf = (compound) => rows.find(({ name }) => name === compound)?.display_name ?? compound;
    const kinds = CONTROL_KINDS.filter((kind) => standing(batch, kind).length > 0);
    const table = tableOf(batch, kinds, nameOf);
    const isMarked = table.rows.some(({ cells }) => cells.some((cell) => cell.includes(OUT_MARK)));
    return {
      category: batch.category,
      title: `Quality control: ${CATEGORIES[batch.category].title}, batch ${batch.name}`,
      verdict: VERDICTS[batch.status],
      tables: [table],
      facts: [
        ...factsOf([
          ["Method", batch.method],
          ["Instrument", batch.instrument],
          ["Tested", batch.date_tested],
        ]),
        ...kinds.map((kind) => criteriaOf(batch, kind, nameOf)),
      ],
      notes: present([
        isMarked && `${OUT_MARK} Outside its criteria.`,
        batch.accepted_because && `The laboratory accepted this batch: ${batch.accepted_because}`,
        ...batch.controls.map((control) => rerunNote(control, nameOf)),
      ]),
      signatory: null,
    };
  });
}

/** The current results, not those that a rerun replaced, of every control of one kind. */
function standing({ controls }: FrozenBatch, kind: ControlKind) {
  return controls.flatMap((control) =>
    control.kind === kind ? control.results.filter(({ stands }) => stands) : [],
  );
}

function tableOf(batch: FrozenBatch, kinds: readonly ControlKind[], nameOf: NameOf): Table {
  const filled = kinds.map((kind) => {
    const { title, measure } = KINDS[kind];
    const results = standing(batch, kind);
    const cells = batch.compounds.map((compound) =>
      results
        .filter(({ name }) => name === compound)
        .map(({ status, figure, found }) => {
          const text = measure === "amount" || figure === null ? found : figure;
          return status === "not_judged" ? "not judged" : status === "failed" ? text + OUT_MARK : text;
        })
        .join(", "),
    );
    const longest = Math.max(NARROWEST_COLUMN, title.length, ...cells.map((cell) => cell.length + 1));
    const width = Math.min(longest, Math.floor(TABLE_WIDTH / kinds.length));
    const units = { amount: "", recovery: "% recovery", rpd: "% RPD", detection: "" }[measure];
    const column: Column = { heading: title, units, width, kind: "figure" };
    return { column, cells };
  });
  return {
    subject: "Analyte",
    columns: filled.map(({ column }) => column),
    judged: false,
    rows: batch.compounds.map((compound, at) => ({
      name: nameOf(compound),
      cells: filled.map(({ cells }) => cells[at] || "not covered"),
      verdict: null,
      total: false,
      note: null,
    })),
  };
}

/** The commonest bounds, then the compounds that have their own. */
function criteriaOf(batch: FrozenBatch, kind: ControlKind, nameOf: NameOf): Fact {
  const { title, measure } = KINDS[kind];
  const compounds = new Map<string, Set<string>>();
  for (const { name, allowed } of standing(batch, kind).filter(({ status }) => status !== "not_judged")) {
    // Each compound has an LOQ of its own.
    const bounds = measure === "amount" ? allowed.replace(/ of .*/, "") : allowed;
    compounds.set(bounds, (compounds.get(bounds) ?? new Set<string>()).add(nameOf(name)));
  }
  const texts = [...compounds]
    .sort(([, a], [, b]) => b.size - a.size)
    .map(([bounds, names], at) => (at === 0 ? bounds : `${[...names].join(", ")} ${bounds}`));
  return { label: title, text: texts.join("; ") || "not judged" };
}

function rerunNote({ kind, rerun_reason, results }: Control, nameOf: NameOf): string | null {
  const { title } = KINDS[kind];
  const failedFirst = results.filter(({ stands, status }) => !stands && status === "failed");
  const notes = present([
    rerun_reason && `${title} was run again: ${rerun_reason}`,
    failedFirst.length > 0 &&
      `${title}, before its rerun: ${failedFirst.map(({ name, found }) => `${nameOf(name)} ${found}`).join("; ")}`,
  ]);
  return notes.join("\n") || null;
}
