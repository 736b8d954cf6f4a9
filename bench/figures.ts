export function percentile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.floor((values.length - 1) * share + 0.5)] ?? Number.NaN;
}

export function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}

/** Three significant figures, which is more than a benchmark can vouch for. */
export function figure(value: number): string {
  return Number(value.toPrecision(3)).toLocaleString("en-US");
}

export function ratio(value: number): string {
  return `${value.toFixed(2)} ×`;
}

export function printHeading(title: string, columns: readonly string[]): void {
  console.log(`\n### ${title}\n`);
  printRow(columns);
  console.log(`|${"---|".repeat(columns.length)}`);
}

export function printRow(cells: readonly string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

/**
 * Runs two things in turn, so that a machine whose speed drifts treats both alike. The first turn of each
 * only warms up. Gives a way to take the median of any one figure over the other turns.
 */
export async function alternate<T>(
  rounds: number,
  first: () => Promise<T>,
  second: () => Promise<T>,
): Promise<(figureOf: (first: T, second: T) => number) => number> {
  const turns: [T, T][] = [];
  for (let round = 0; round <= rounds; round++) turns.push([await first(), await second()]);
  return (figureOf) => median(turns.slice(1).map((turn) => figureOf(...turn)));
}
