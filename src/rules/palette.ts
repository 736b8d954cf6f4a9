export interface Palette {
  /** The lab's color as chosen, for shapes that carry no meaning. */
  accent: string;
  /** The same color, dark enough to read on `tint` and on white. */
  ink: string;
  tint: string;
}

type Rgb = readonly number[];

export const DEFAULT_ACCENT = "#1f4e79";
/** Against white. WCAG asks 4.5 of small text; the rest is for text on the tint. */
const LEAST_CONTRAST = 5.5;
/** Also against white. It leaves over 5 against the lightest of the dark surfaces. */
const MOST_CONTRAST_ON_DARK = 2.5;
const LUMINANCE_WEIGHTS = [0.2126, 0.7152, 0.0722];

/** Colors that stay legible whatever accent the lab chose. */
export function paletteOf(accentColor: string | null): Palette {
  const accent = accentColor !== null && /^#[0-9a-f]{6}$/i.test(accentColor) ? accentColor : DEFAULT_ACCENT;
  let ink = channelsOf(accent);
  while (contrastWithWhite(ink) < LEAST_CONTRAST) ink = ink.map((channel) => Math.floor(channel * 0.95));
  return { accent, ink: hex(ink), tint: hex(ink.map((channel) => Math.round(255 - (255 - channel) * 0.07))) };
}

/** The same color, light enough to read on a dark page. */
export function inkOnDark(accentColor: string): string {
  let ink = channelsOf(paletteOf(accentColor).accent);
  while (contrastWithWhite(ink) > MOST_CONTRAST_ON_DARK)
    ink = ink.map((channel) => Math.ceil(channel + (255 - channel) * 0.05));
  return hex(ink);
}

function channelsOf(color: string): Rgb {
  return [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
}

function contrastWithWhite(color: Rgb): number {
  const luminance = LUMINANCE_WEIGHTS.reduce((sum, weight, at) => sum + weight * linear(color[at] ?? 0), 0);
  return 1.05 / (luminance + 0.05);
}

function linear(channel: number): number {
  const share = channel / 255;
  return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
}

function hex(color: Rgb): string {
  return `#${color.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}
