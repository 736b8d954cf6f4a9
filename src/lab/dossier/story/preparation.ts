import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import type { Catalog } from "../../../rules/catalog/compound.ts";
import { subjectOf } from "../../../rules/worksheet/rows.ts";
import { columnsOf, headingOf } from "../../../rules/worksheet/sheet.ts";
import { timeIn } from "../../certificates/document/wording.ts";
import type { Table } from "../../certificates/pdf/render-job.ts";
import { batchName } from "../../quality/batch-rows.ts";
import type { BatchRow } from "../../quality/tables.ts";
import { figureHistory } from "../../submissions/figure-history.ts";
import { readWorksheet } from "../../worksheets/worksheet.ts";
import type { Gathered } from "../gather.ts";
import { inWords, joined, table } from "./tables.ts";

/** The rows of the sample and of the controls, with who entered each reading. */
export async function worksheetTables(
  { db, zone, sample }: Gathered,
  batch: BatchRow,
  catalog: Catalog,
): Promise<Table[]> {
  const { sheet, rows } = await readWorksheet(db, batch);
  const own = [...rows.values()].filter(({ sample_id }) => sample_id === null || sample_id === sample.id);
  const readings = own.flatMap((row) =>
    columnsOf(sheet).flatMap((column) => {
      const cell = row.cells[column.name];
      if (!cell) return [];
      const compound = row.compound && (catalog.find(row.compound)?.displayName ?? row.compound);
      return [
        [
          joined(", ", subjectOf(row), compound),
          headingOf(column),
          cell.value,
          cell.by.name,
          timeIn(zone, cell.at),
        ],
      ];
    }),
  );
  return table(
    `Worksheet of batch ${batchName(batch)}`,
    { For: 29, Reading: 22, Value: 14, Who: 16, When: 19 },
    readings,
  );
}

/** What the newest figures rest on, those alike together. Readings may also have come in a preparation file. */
export async function figureTables({ db, sample }: Gathered, catalog: Catalog): Promise<Table[]> {
  if (sample.revision_count === 0) return [];
  const groups = new Map<string, { row: string[]; compounds: string[] }>();
  for (const figure of await figureHistory(db, sample, sample.revision_count)) {
    const { category, name, revision, batch_id, source_id, readings, extra_dilution, authors } = figure;
    const row = [
      joined(
        ", ",
        `Revision ${revision}`,
        batch_id !== null && `batch #${batch_id}`,
        source_id !== null && `import ${source_id}`,
      ),
      joined(
        " · ",
        ...Object.entries(readings ?? {}).map(([cell, value]) => `${inWords(cell)}: ${value}`),
        extra_dilution !== "1" && `Extra dilution: ${extra_dilution}`,
      ),
      joined(", ", ...authors.map((author) => author.name)),
    ];
    const key = JSON.stringify([category, row]);
    const group = groups.get(key) ?? { row: [CATEGORIES[category].title, ...row], compounds: [] };
    groups.set(key, group);
    group.compounds.push(catalog.find(name)?.displayName ?? name);
  }
  const rows = [...groups.values()].map(({ row: [assay, ...rest], compounds }) => [
    `${assay}: ${compounds.join(", ")}`,
    ...rest,
  ]);
  return table("What the newest figures rest on", { Figures: 36, From: 20, Readings: 28, Authors: 16 }, rows);
}
