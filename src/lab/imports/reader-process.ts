import { readFileSync } from "node:fs";
import type { Upload } from "../../platform/http/request/multipart.ts";
import { BUILT_IN_CATALOG, createCatalog } from "../../rules/catalog/catalog.ts";
import type { Catalog, Compound } from "../../rules/catalog/compound.ts";
import { convertFile } from "../../rules/spreadsheets/convert-file.ts";
import type { InputFile } from "../../rules/spreadsheets/files/sheet.ts";
import { MOST_SAMPLES } from "../../rules/spreadsheets/history/history.ts";
import { inParts } from "../../rules/spreadsheets/history/in-parts.ts";
import { readHistory } from "../../rules/spreadsheets/history/read-history.ts";
import { readLimits } from "../../rules/spreadsheets/limits/read-limits.ts";
import { LISTS } from "../../rules/spreadsheets/lists.ts";
import type { ReadOptions } from "../../rules/spreadsheets/options.ts";
import { readList } from "../../rules/spreadsheets/read-list.ts";
import { readResults } from "../../rules/spreadsheets/read-results.ts";
import { emptyReport, type Report } from "../../rules/spreadsheets/report.ts";
import { showSheets } from "../../rules/spreadsheets/show-sheets.ts";

type OneOrMore<T> = readonly [T, ...T[]];

type Reader = (
  files: OneOrMore<InputFile>,
  catalog: Catalog,
  options: ReadOptions,
) => { items: readonly unknown[]; report: Report };

/** The items are the samples' results. */
function historyReader(most: number) {
  return ([file]: OneOrMore<InputFile>, catalog: Catalog, options: ReadOptions) => {
    const { samples, remarks, issued, unknownNames } = readHistory(file, catalog, options, most);
    const items = [...inParts(samples)].flatMap(issued);
    return { items, samples, remarks, report: { ...emptyReport(), unknown_names: unknownNames } };
  };
}

const READERS = {
  results(files, catalog, options) {
    const { samples, ...rest } = readResults(files, catalog, options);
    return { items: samples, ...rest };
  },
  payload([file], catalog, options) {
    const { payload, report } = convertFile(file, catalog, options);
    return { items: payload ? [payload] : [], report };
  },
  limits([file], catalog, options) {
    const { limits, report } = readLimits(file, catalog, options);
    return { items: limits, report };
  },
  history: historyReader(MOST_SAMPLES.route),
  longHistory: historyReader(MOST_SAMPLES.command),
  sheets: (files, _catalog, options) => showSheets(files, options),
  clients: ([file], _catalog, options) => readList(LISTS.clients, file, options),
  samples: ([file], _catalog, options) => readList(LISTS.samples, file, options),
} satisfies Record<string, Reader>;

export type ReaderKind = keyof typeof READERS;

export interface ReaderJob {
  kind: ReaderKind;
  files: OneOrMore<Upload | InputFile>;
  preparation?: Upload | InputFile | undefined;
  options: Omit<ReadOptions, "preparation">;
  addedCompounds: readonly Compound[];
}

export type ReaderAnswer<Kind extends ReaderKind = ReaderKind> = Omit<
  ReturnType<(typeof READERS)[Kind]>,
  "items"
> & {
  /** Each as JSON, so that the server can take them in a few at a time. */
  items: string[];
};

const load = (file: Upload | InputFile): InputFile =>
  "path" in file ? { name: file.filename || "upload", bytes: readFileSync(file.path) } : file;

export function work({
  kind,
  files: [first, ...more],
  preparation,
  options,
  addedCompounds,
}: ReaderJob): ReaderAnswer {
  const catalog = addedCompounds.length > 0 ? createCatalog(addedCompounds) : BUILT_IN_CATALOG;
  const reader: Reader = READERS[kind];
  const read = reader([load(first), ...more.map(load)], catalog, {
    ...options,
    preparation: preparation && load(preparation),
  });
  return { ...read, items: read.items.map((item) => JSON.stringify(item)) };
}

// The process reads many labs' files, so no file may leave anything on this prototype.
Object.preventExtensions(Object.prototype);
