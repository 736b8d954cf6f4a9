import type { AssayCategory } from "../../../rules/catalog/category-names.ts";
import type { Palette } from "../../../rules/palette.ts";

/**
 * Everything that a certificate says, as plain data. The PDF template and the public page only lay it out:
 * neither rounds a figure or decides a verdict.
 */
export interface Certificate {
  title: string;
  /** The sample's id and the version, which together name this report and no other. */
  id: string;
  draft: boolean;
  /** For the top right of every page. */
  heading: string | null;
  /** `YYYY-MM-DD` in the lab's time zone. */
  issued: string | null;
  palette: Palette;
  lab: Party;
  sample: { name: string; heading: string | null; description: string };
  verdict: Verdict;
  notices: Notice[];
  parties: (Party & { role: string })[];
  facts: Fact[];
  summary: { title: string; verdict: Verdict }[];
  headlines: Headline[];
  charts: Chart[];
  assays: Assay[];
  /** The QC page: a section for each analytical batch. */
  quality: Assay[];
  statements: Fact[];
  authorization: {
    signatory: Signatory | null;
    lines: string[];
    approvals: (Party & Pick<Signatory, "image">)[];
  };
  /** The text that identifies the sample in the header of every page after the first. */
  runningHead: string;
  url: string | null;
}

export type Tone = "pass" | "fail" | "caution" | "neutral";

export interface Verdict {
  label: string;
  tone: Tone;
}

export interface Fact {
  label: string;
  text: string;
}

export interface Party {
  name: string;
  lines: string[];
}

export interface Notice {
  title: string;
  lines: string[];
  tone: Tone;
}

export interface Headline {
  label: string;
  text: string;
  units: string;
  details: string[];
  verdict: Verdict | null;
}

export interface Chart {
  title: string;
  caption: string;
  /** `share` is the bar's length, from 0 to 1. */
  bars: { label: string; text: string; share: number }[];
}

export interface Assay {
  category: AssayCategory;
  title: string;
  verdict: Verdict;
  /** The results, then any amounts per portion and label claims. */
  tables: Table[];
  facts: Fact[];
  notes: string[];
  signatory: Signatory | null;
}

export interface Signatory {
  name: string | null;
  title: string | null;
  /** The SHA-256 of the signature's image. */
  image: string | null;
  /** `named` is a name that nobody was asked to sign, and `unsigned` one whose bearer had to and did not. */
  state: "signed" | "named" | "unsigned";
}

export interface Table {
  /** The heading of the first column, which holds the rows' names. */
  subject: string;
  columns: Column[];
  /** Whether any row has a verdict; if none has, there is no column for it. */
  judged: boolean;
  rows: Row[];
}

export interface Column {
  heading: string;
  units: string;
  /** Room for the longest cell, in characters. */
  width: number;
  /** A `detail` is set lighter, and left out on a narrow screen. */
  kind: "result" | "figure" | "detail";
}

export interface Row {
  name: string;
  cells: string[];
  verdict: Verdict | null;
  total: boolean;
  /** Figures that the page has no room to give a column. */
  note: string | null;
}
