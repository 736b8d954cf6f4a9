import { AT_LEAST } from "../../../src/rules/results/shown.ts";

interface Bounded {
  value: string | null;
  text: string;
  limit?: string | undefined;
  limitrangelow?: string | undefined;
  limitrangehigh?: string | undefined;
}

/** In percent of a track's width. */
export interface Gauge {
  /** The stretch that passes. */
  from: number;
  to: number;
  /** Null for a result without a number. */
  value: number | null;
}

/** Every limit is drawn at the same position, so that a column of gauges is easy to scan. */
const MARK = 70;

/** Where to draw a result. Only the picture comes from these floating-point numbers, never a figure or a verdict. */
export function gaugeOf({ value, text, limit, limitrangelow, limitrangehigh }: Bounded): Gauge | null {
  const tops = [limit, limitrangehigh].flatMap((bound) => (bound === undefined ? [] : Number(bound)));
  if (tops.length === 0 && limitrangelow === undefined) return null;
  const low = Number(limitrangelow ?? 0);
  const anchor = tops.length > 0 ? Math.min(...tops) : low * 2;
  const place = (figure: number): number => (figure === 0 ? 0 : Math.min((figure / anchor) * MARK, 100));
  // The text has the further digits that keep a result on the right side of its limit.
  const figure = value === null ? Number.NaN : Number(text.replace(AT_LEAST, ""));
  return {
    from: place(low),
    to: tops.length > 0 ? place(anchor) : 100,
    value: Number.isNaN(figure) ? null : place(figure),
  };
}
