import { readChannel } from "../cells/channel.ts";
import type { SheetReading } from "../layouts/reading.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import type { SampleReadings } from "../select-samples.ts";

type Entries = SampleReadings["readings"];

const wordsOf = (text: string): string[] =>
  text.toLowerCase().match(/[a-z]+\d?(?![\d.])|[a-z]+|\d+(?:\.\d+)?/g) ?? [];

/**
 * Keeps one mass or mode of each element, by the analyst's preferences. `undecided` has the elements for which
 * more than one is left: they can disagree a hundredfold, so none is taken by default.
 */
export function chooseChannels(
  entries: Entries,
  options: ReadOptions,
): { chosen: Entries; undecided: SheetReading[][] } {
  const byElement = new Map<string, Map<string, SheetReading>>();
  for (const { reading } of entries) {
    const symbol = readChannel(reading.name)?.symbol;
    if (!symbol || isSkipped(options, reading.name) || isSkipped(options, symbol)) continue;
    byElement.set(symbol, (byElement.get(symbol) ?? new Map()).set(reading.name, reading));
  }
  const dropped = new Set<string>();
  const undecided: SheetReading[][] = [];
  for (const channels of byElement.values()) {
    const all = [...channels.values()];
    const left = narrow(narrow(all, options.prefer), all[0]?.prefer);
    if (left.length > 1) undecided.push(left);
    for (const reading of all) if (left.length > 1 || !left.includes(reading)) dropped.add(reading.name);
  }
  return {
    chosen: dropped.size > 0 ? entries.filter(({ reading }) => !dropped.has(reading.name)) : entries,
    undecided,
  };
}

/** `As He` comes before `No Gas`: a preference that names an element is the more exact. */
function narrow(channels: SheetReading[], preferences: readonly string[] = []): SheetReading[] {
  if (channels.length === 1) return channels;
  const symbol = readChannel(channels[0]?.name ?? "")?.symbol ?? "";
  const exactFirst = preferences
    .map(wordsOf)
    .toSorted((a, b) => Number(b.includes(symbol)) - Number(a.includes(symbol)));
  return exactFirst.reduce((left, words) => {
    const fitting = left.filter(({ name }) => words.every((word) => wordsOf(name).includes(word)));
    const same = fitting.filter(({ name }) => wordsOf(name).length === words.length);
    return [same, fitting].find(({ length }) => length > 0) ?? left;
  }, channels);
}
