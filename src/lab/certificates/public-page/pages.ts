import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Palette } from "../../../rules/palette.ts";
import { paletteOf } from "../../../rules/palette.ts";
import type { Results } from "../../../rules/results/lab-data.ts";
import { COMPLETED } from "../../../rules/results/statuses.ts";
import type { Snapshot } from "../../samples/snapshot.ts";
import type { Certificate, Notice } from "../document/certificate.ts";
import { composeCertificate } from "../document/compose.ts";
import { factsOf, present } from "../document/wording.ts";
import { type Html, html } from "./html.ts";
import { factsMarkup, noticeMarkup, resultsMarkup, verdictMarkup } from "./results-markup.ts";

export interface Page {
  body: string;
  /** Allows the page's own style sheet, script and logo, and nothing else. */
  contentSecurityPolicy: string;
}

/** `sha256` is null while the certificate cannot be rendered. */
interface PdfLink {
  url: string;
  sha256: string | null;
}

const STYLES = readFileSync(
  new URL("../../../../assets/certificate/public-page.css", import.meta.url),
  "utf8",
);
/** Used where a publication has only an uploaded certificate, or its results may no longer be shown. */
export const NO_RESULTS: Results = { status: COMPLETED, categories: {} };

export function currentPage(
  url: string,
  snapshot: Snapshot,
  results: Results | null,
  pdf: PdfLink | null,
  restoredFrom: string | null,
): Page {
  const certificate = composeCertificate(snapshot, results ?? NO_RESULTS);
  const { id, issued, verdict, notices, parties, facts, statements } = certificate;
  const people = parties.map(({ role, name, lines }) => ({
    label: role,
    text: present([name, ...lines]).join("\n"),
  }));
  return certificatePage(
    certificate,
    logoOf(url, snapshot),
    html`${restoredFrom && noticeMarkup(restoreNotice(restoredFrom))}
    <p class="outcome">${results && verdictMarkup(verdict)}${pdf && html`<a href="${pdf.url}">Open the certificate (PDF)</a>`}</p>
    <p class="muted">This ${restoredFrom ? "was then the lab's latest" : "is the lab's current"} report on the sample: ${id}, issued ${issued}.</p>
    ${notices.map(noticeMarkup)}
    ${results && resultsMarkup(certificate)}
    <h2>Sample</h2>
    ${factsMarkup([...people, ...facts])}
    ${pdf?.sha256 && checksum(pdf.sha256)}
    ${results && html`<section class="small-print"><h2>Notes</h2>${factsMarkup(statements)}</section>`}`,
  );
}

export function restoreNotice(restoredFrom: string): Notice {
  return {
    title: `This record dates from ${inWords(restoredFrom)}`,
    lines: [
      "The lab has restored its records from a backup, and is still checking them.",
      "This certificate may have been amended or withdrawn since. Ask the lab before you rely on it.",
    ],
    tone: "caution",
  };
}

/** In place of the usual advice on an unknown certificate, which a restore may have lost. */
export function lostAdvice(restoredFrom: string): string {
  return `The lab has restored its records from a backup of ${inWords(restoredFrom)}. A certificate that was issued after that is not known here, even if it is genuine. Ask the lab.`;
}

function inWords(time: string): string {
  return new Date(time).toLocaleString("en-US", { dateStyle: "long", timeStyle: "long", timeZone: "UTC" });
}

/** Why a version does not stand. */
export type Fate = "replaced" | "withdrawn" | "suspended";

interface Retirement {
  fate: Fate;
  /** Null if no version replaces it. */
  currentUrl: string | null;
  sha256: string | null;
  restoredFrom: string | null;
}

/**
 * The page for a version that does not stand. It shows neither the old results nor the lab's internal
 * reason.
 */
export function retiredPage(
  url: string,
  snapshot: Snapshot,
  { fate, currentUrl, sha256, restoredFrom }: Retirement,
): Page {
  const certificate = composeCertificate(snapshot, NO_RESULTS);
  const notice: Notice = {
    title: `This certificate was ${fate}`,
    lines: present([
      `The lab has ${fate} the certificate that you scanned. Do not rely on it.`,
      fate === "suspended" && "The lab is reviewing it, and will confirm, replace or withdraw it.",
      currentUrl === null && "The sample has no current certificate.",
    ]),
    tone: currentUrl === null ? "fail" : "caution",
  };
  const facts = factsOf([
    ["Certificate", certificate.id],
    ["Issued", certificate.issued],
    ["SHA-256", sha256],
  ]);
  return certificatePage(
    certificate,
    logoOf(url, snapshot),
    html`${noticeMarkup(notice)}
    ${restoredFrom && noticeMarkup(restoreNotice(restoredFrom))}
    ${currentUrl && html`<p class="outcome"><a href="${currentUrl}">See the ${restoredFrom ? "later" : "current"} results</a></p>`}
    <h2>What you scanned</h2>
    ${factsMarkup(facts)}`,
  );
}

export function messagePage(title: string, text: string): Page {
  return page(title, paletteOf(null), html`<main><h1>${title}</h1><p>${text}</p></main>`);
}

function checksum(sha256: string): Html {
  return html`<h2>Check your copy</h2>
    <p class="muted"><a href="../verify">Check a PDF that you were given</a>. An unaltered copy has this SHA-256:</p>
    <p><code>${sha256}</code></p>`;
}

/** The lab's name stands beside it, so it needs no text of its own. */
function logoOf(url: string, { logo }: Snapshot): Html | null {
  return logo && html`<img src="${url}/logo" alt="">`;
}

function certificatePage(
  { title, lab, sample, palette, heading }: Certificate,
  logo: Html | null,
  content: Html,
): Page {
  return page(
    `${sample.name} · ${title}`,
    palette,
    html`<header>${logo}<div><b>${lab.name}</b>${lab.lines.map((line) => html`<small>${line}</small>`)}</div></header>
    <main>
    <h1>${sample.name}</h1>
    <p class="muted">${present([heading, sample.heading, sample.description]).join(" · ")}</p>
    ${content}
    </main>`,
  );
}

export function page(title: string, { accent, ink, tint }: Palette, content: Html, script?: string): Page {
  const styles = `:root { --accent: ${accent}; --ink: ${ink}; --tint: ${tint}; }\n${STYLES}`;
  const { markup } = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${{ markup: styles }}</style>
</head>
<body>${content}${script && html`<script type="module">${{ markup: script }}</script>`}</body>
</html>
`;
  const only = (source: string) => `'sha256-${hash("sha256", source, "base64")}'`;
  const scripting = script ? ` script-src ${only(script)}; connect-src 'self';` : "";
  return {
    body: markup,
    contentSecurityPolicy: `default-src 'none'; style-src ${only(styles)};${scripting} img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`,
  };
}
