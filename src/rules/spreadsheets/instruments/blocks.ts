import { filledTexts, type Row, type Sheet, textOf } from "../files/sheet.ts";
import { columnsOf, findInstrumentColumns } from "../layouts/columns.ts";
import { readLong } from "../layouts/long.ts";
import type { Context, Found, SheetReading } from "../layouts/reading.ts";
import { isResultColumn } from "../layouts/result-column.ts";
import { hasSampleColumn, placeOf } from "../layouts/table.ts";
import { addNote, quote } from "../report.ts";
import { controlOf } from "../runs/controls.ts";
import { hasNumber, outlineOf } from "./outline.ts";
import { type Facts, factsIn, namesSample, titlesOf } from "./run-lines.ts";
import type { Vendor } from "./vendors.ts";
import { readWells } from "./wells.ts";

interface Block {
  readonly header: Row;
  readonly rows: Row[];
  readonly facts: Facts;
}

/** The long shape: tables with a row a result, each under lines that may name its sample or its compound. */
export function readBlocks(
  sheet: Sheet,
  factRows: readonly Row[],
  vendor: Vendor,
  context: Context,
): Found | null {
  const blocks = findBlocks(sheet, Object.assign({}, ...factRows.map(factsIn)), vendor, context);
  if (blocks.length === 0) return null;
  const readings = blocks.flatMap(({ header, rows, facts }) =>
    readLong(
      { sheet, header, rows, report: context.report, units: facts.units },
      titlesOf(facts),
      context,
      vendor,
    ),
  );
  return {
    header: blocks[0]?.header,
    readings: vendor.columns?.cq ? readWells(readings) : withoutMixedMeanings(withStandardsMarked(readings)),
  };
}

function findBlocks(sheet: Sheet, known: Facts, vendor: Vendor, { report }: Context): Block[] {
  const blocks: Block[] = [];
  const isHeader = headerTest(vendor);
  let facts = known;
  let open: Block | undefined;
  let isSampleRead = false;
  let isInSection = !vendor.sections;
  let unread: Row | undefined;

  function refuseUnread(): void {
    if (!unread) return;
    const cause = `The block for ${quote(filledTexts(unread).join(" "))} needs one name, then a header with the sample and its concentration. Export it again with those columns.`;
    addNote(report, "problems", placeOf(sheet, unread), cause);
    unread = undefined;
  }

  for (const [at, row] of sheet.rows.entries()) {
    const first = textOf(row.cells[0]);
    if (vendor.sections && /^\[.*\]$/.test(first)) {
      [open, isInSection] = [undefined, vendor.sections.test(first)];
    } else if (isInSection && isHeader(row, facts)) {
      open = { header: row, rows: [], facts };
      blocks.push(open);
      [isSampleRead, unread] = [true, undefined];
    } else if (/^ID#?$/i.test(first) && filledTexts(row).length === 2) {
      refuseUnread();
      [open, unread, facts] = [undefined, row, { ...facts, compound: undefined }];
    } else if (vendor.compoundUnder?.test(first)) open = undefined;
    else {
      const isCompound = vendor.compoundUnder?.test(textOf(sheet.rows[at - 1]?.cells[0]));
      const stated = isCompound ? { compound: first } : factsIn(row);
      const entries = Object.entries(stated) as [keyof Facts, string][];
      if (entries.length === 0) open?.rows.push(row);
      // Each page of a report says its sample again, perhaps in the middle of a table.
      else if (entries.some(([fact, value]) => facts[fact] !== value)) {
        if (isSampleRead && namesSample(stated)) [facts, isSampleRead] = [known, false];
        if (stated.compound !== undefined && facts.compound !== undefined) refuseUnread();
        if (stated.compound !== undefined) unread = row;
        [open, facts] = [undefined, { ...facts, ...stated }];
      }
    }
  }
  refuseUnread();
  return blocks;
}

function headerTest(vendor: Vendor): (row: Row, facts: Facts) => boolean {
  const lacks = new Map<string, "nothing" | "compound" | "more">();
  function lackOf(row: Row) {
    const { found, rest } = findInstrumentColumns(columnsOf(row), vendor.columns);
    const hasFigures = found.final ?? found.vial ?? found.cq ?? found.response ?? rest.find(isResultColumn);
    if (hasFigures && found.analyte) return "nothing";
    return hasFigures && (hasSampleColumn(found) || found.dataFile) ? "compound" : "more";
  }
  return (row, { compound }) => {
    if (hasNumber(row)) return false;
    const outline = outlineOf(row);
    const lack = lacks.get(outline) ?? lackOf(row);
    lacks.set(outline, lack);
    return lack === "nothing" || (lack === "compound" && Boolean(compound));
  };
}

/**
 * TargetLynx does not mark an internal standard, but gives its area beside each compound that it serves. The areas must
 * agree in most samples, since noise, above all a blank's, can agree by chance.
 */
function withStandardsMarked(readings: SheetReading[]): SheetReading[] {
  const injectionOf = ({ sample }: SheetReading) => `${sample.key}\n${sample.otherNames[0]}`;
  const standardOf = ({ injection }: SheetReading) =>
    /[1-9].*/.exec(injection?.standardResponse ?? "")?.input;
  const all = readings.filter(standardOf);
  if (all.length === 0) return readings;
  const ofSamples = all.filter(({ sample }) => !controlOf(sample, new Set()));
  const served = ofSamples.length > 0 ? ofSamples : all;
  const areas = new Set(served.map((reading) => `${injectionOf(reading)}\n${standardOf(reading)}`));
  const agreeing = new Map<string, Set<string>>();
  for (const reading of readings) {
    const [area, injection] = [reading.injection?.response, injectionOf(reading)];
    if ((standardOf(reading) ?? area) === area && areas.has(`${injection}\n${area}`))
      agreeing.set(reading.name, (agreeing.get(reading.name) ?? new Set<string>()).add(injection));
  }
  const injections = new Set(served.map(injectionOf)).size;
  const standards = new Set([...agreeing].flatMap(([name, { size }]) => (size * 2 > injections ? name : [])));
  return readings.map((reading) =>
    standards.has(reading.name) ? { ...reading, role: "no analyte" } : reading,
  );
}

/**
 * If most blocks give the concentration in the product, one that gives only the vial's must not be mistaken
 * for it.
 */
function withoutMixedMeanings(readings: SheetReading[]): SheetReading[] {
  if (!readings.some(({ injection }) => injection?.factorsApplied)) return readings;
  const doubt =
    "This table has only the vial's concentration, and others have the product's. Add it, or skip the sample.";
  return readings.map((reading) => (reading.injection?.factorsApplied ? reading : { ...reading, doubt }));
}
