import { readFileSync } from "node:fs";
import { paletteOf } from "../../../rules/palette.ts";
import type { Snapshot } from "../../samples/snapshot.ts";
import type { Notice } from "../document/certificate.ts";
import { composeCertificate } from "../document/compose.ts";
import { factsOf } from "../document/wording.ts";
import { type Html, html } from "./html.ts";
import { type Fate, NO_RESULTS, type Page, page, restoreNotice } from "./pages.ts";
import { factsMarkup, noticeMarkup } from "./results-markup.ts";

export const VERIFY_PAGE: Page = page(
  "Check a certificate",
  paletteOf(null),
  html`<main>
  <h1>Check a certificate</h1>
  <p>Find out whether this lab issued exactly the PDF that you were given, and whether it still stands.</p>
  <p class="muted">The file stays on your device. Only its fingerprint (SHA-256) is sent.</p>
  <label class="chooser">Certificate of Analysis (PDF) <input type="file" accept=".pdf,application/pdf"></label>
  <noscript><p>This needs JavaScript. Without it, add a slash and the file's SHA-256 to this page's address.</p></noscript>
  <output></output>
  </main>`,
  readFileSync(new URL("../../../../assets/certificate/verify.js", import.meta.url), "utf8"),
);

export const NOT_ISSUED = {
  title: "This file cannot be confirmed",
  advice:
    "It is not a certificate that this lab has made public. It may have been altered, or only scanned, printed " +
    "or saved again. Scan its QR code and compare the figures, or ask the lab.",
};

/** What the page shows of a file that no version has. */
export function notIssuedAnswer(advice: string): Html {
  return noticeMarkup({ title: NOT_ISSUED.title, lines: [advice], tone: "fail" });
}

/** What the page shows of a file that a version has. */
export function issuedAnswer(
  url: string,
  snapshot: Snapshot,
  fate: Fate | null,
  restoredFrom: string | null,
): Html {
  const { lab, sample, id, issued } = composeCertificate(snapshot, NO_RESULTS);
  const genuine = `${lab.name} issued exactly this file`;
  function standing(): Notice {
    if (fate) {
      const lines = [`${genuine}, but has ${fate} it since. Do not rely on it.`];
      return { title: `This certificate was ${fate}`, lines, tone: fate === "replaced" ? "caution" : "fail" };
    }
    if (restoredFrom) return restoreNotice(restoredFrom);
    return snapshot.preliminary
      ? {
          title: "This certificate is genuine, but preliminary",
          lines: [`${genuine}. Some tests are still to come.`],
          tone: "caution",
        }
      : { title: "This certificate is genuine and current", lines: [`${genuine}.`], tone: "pass" };
  }
  const facts = factsOf([
    ["Sample", sample.name],
    ["Certificate", id],
    ["Issued", issued],
  ]);
  return html`${noticeMarkup(standing())}${factsMarkup(facts)}<p class="outcome"><a href="${url}">Open its page</a></p>`;
}
