import { degrees, PDFDocument } from "@cantoo/pdf-lib";
import { describe, expect, test } from "vitest";
import type { RenderJob } from "../../src/lab/certificates/pdf/render-job.ts";
import { createRenderPdf } from "../../src/lab/certificates/pdf/render-pdf.ts";
import { BUILT_IN_CATALOG, createCatalog } from "../../src/rules/catalog/catalog.ts";
import {
  assay,
  FULL_PANEL,
  fileOf,
  GUMMY,
  HEMP,
  jobOf,
  metals,
  PUBLIC_URL,
  resultsOf,
  snapshotOf,
} from "../support/certificate-cases.ts";
import { hasPoppler, pdfPages, pdfText, pixelsOf, plainPng, scanQrCode } from "../support/pdf.ts";
import { cornerOf, PHOTO_CORNER, photo } from "../support/photo.ts";

const render = createRenderPdf([]);
const pdfOf = async (job: RenderJob) => (await render(job)).pdf;
const squeezed = (text: string) => text.replace(/\s+/g, "");
const DRAFT = { version: null, date_published: null, authorised_by: null, public_url: null };
const [RED, GREEN, BLUE] = [
  [200, 10, 10],
  [10, 200, 10],
  [10, 10, 200],
] as const;

function expectNumbered(pages: string[], id = "2603EXA0042.0001 version 1") {
  pages.forEach((page, at) => {
    expect(page).toContain(`Certificate ${id}`);
    expect(page).toContain(`Page ${at + 1} of ${pages.length}`);
  });
}

describe.skipIf(!hasPoppler)("a flower with a full panel", () => {
  const job = jobOf(FULL_PANEL);

  test("page one says who tested what for whom, and how it came out", async () => {
    const [first] = pdfPages(await pdfOf(job));
    for (const words of [
      /Example Analytical/,
      /100 Sample Street, Portland, OR 97201/,
      /License 010-EXAMPLE/,
      /Example Farms/,
      /Example Growers/,
      /Harvest Moon/,
      /Batch ID +HM-0226/,
      /Batch size +14.5 lb/,
      /Received +2026-03-13/,
      /Tested +2026-03-16 to 2026-03-17/,
      /Issued +2026-03-18/,
      /✓ Pass/,
      /Mycotoxins/,
      /Total THC/,
      /22\.01/,
      /THCA +24\.31/,
      /β-Myrcene +0\.84/,
    ])
      expect(first).toMatch(words);
  });

  test("every row has the figures that the API returns", async () => {
    const text = pdfText(await pdfOf(job));
    const rows = Object.values(job.results.categories).flatMap((result) => [
      ...result.compounds,
      ...result.totals,
    ]);
    expect(rows.length).toBeGreaterThan(150);
    for (const { display_name, report, secondary_report, status } of rows) {
      const cells = [
        report.text,
        secondary_report?.text,
        report.lod,
        report.loq,
        report.limit,
        status === 1 && "Pass",
      ];
      expect(text).toContain([display_name, ...cells].filter(Boolean).join(" "));
    }
  });

  test("every page is numbered, and the last says who authorized it and that it is the last", async () => {
    const pdf = await pdfOf(job);
    const pages = pdfPages(pdf);
    expectNumbered(pages);
    expect(pages.length).toBeLessThanOrEqual(4);
    expect(pages.at(-1)).toMatch(
      /Authorized by\s+Lab Director.*Released by Quality Manager.*End of certificate/s,
    );
    expect(pdfText(pdf)).toMatch(/Decision rule Simple acceptance.*relate only to the items tested/);
    expect(pdfText(pdf)).not.toMatch(/draft/i);
  });

  test("the QR code leads to the public page", async () => {
    expect(scanQrCode(await pdfOf(job))).toBe(PUBLIC_URL);
  });

  test("it has the same bytes from a compiler that has rendered nothing before", async () => {
    await render(jobOf(GUMMY));
    expect(Buffer.compare(await pdfOf(job), (await createRenderPdf([])(job)).pdf)).toBe(0);
  });
});

describe.skipIf(!hasPoppler)("other certificates", () => {
  test("a draft is watermarked on every page, and has no code to scan", async () => {
    const pdf = await pdfOf(jobOf(GUMMY, snapshotOf(DRAFT)));
    const pages = pdfPages(pdf);
    expectNumbered(pages, "2603EXA0042.0001 draft");
    expect(squeezed(pdfText(pdf)).match(/DRAFT/g)).toHaveLength(pages.length);
    expect(scanQrCode(pdf)).toBeNull();
  });

  test("a gummy prints its servings, quality figures, method, footnote and signatory", async () => {
    const text = pdfText(await pdfOf(jobOf(GUMMY)));
    for (const words of [
      "9.72 mg/serving",
      "97.20 mg/container",
      "Δ9-THC 9.72 2.43 0.08 2.1 3.4 98.7 J",
      "Method: HPLC-DAD",
      "J: estimated from two replicates.",
      "Signatory: Senior Analyst, Potency Bench",
    ])
      expect(text).toContain(words);
  });

  test("hemp prints its dry total with the uncertainty that lets it pass", async () => {
    const text = pdfText(await pdfOf(jobOf(HEMP)));
    expect(text).toContain("Total THC (dry weight) 0.323 ± 0.060 0.300 Pass");
    expect(text).toContain("Basis: wet weight");
  });

  test("a failure is told in words, with its cause", async () => {
    const text = pdfText(await pdfOf(jobOf({ metals: metals("812") })));
    expect(text).toContain("Why this sample fails Heavy Metals failed on Lead.");
    expect(text).toContain("Lead 812 5 15 500 ✗ Fail");
  });

  test("a replacement names what it replaces, why, and each verdict that changed", async () => {
    const general = {
      info_fields: { amended_notes: "Lead was mistyped.", retest_sample_id: "2602EXA0031.0002" },
    };
    const changed_verdicts = [{ category: "metals", display_name: "Lead", from: 2, to: 1 } as const];
    const replaces = {
      version: 1,
      date_published: "2026-03-17T18:00:00Z",
      withdrawn: true,
      changed_verdicts,
    };
    const [first] = pdfPages(
      await pdfOf(jobOf({ metals: metals("48"), general }, snapshotOf({ version: 2, replaces }))),
    );
    for (const words of [
      "2603EXA0042.0001 version 2",
      "Replaces certificate 2603EXA0042.0001 version 1, issued 2026-03-17 and since withdrawn.",
      "Lead was mistyped.",
      "Lead: Fail → Pass",
      "retest of sample 2602EXA0031.0002",
    ])
      expect(first).toContain(words);
  });

  test.each([[{}], [{ metals: assay("ppb", []) }]])(
    "results without a compound still render: %j",
    async (categories) => {
      expect(pdfText(await pdfOf(jobOf(categories)))).toMatch(/No compound has a result.*End of certificate/);
    },
  );
});

describe.skipIf(!hasPoppler)("under strain", () => {
  test("300 compounds, a long footnote and long names lose nothing, and headings repeat", async () => {
    const added = Array.from({ length: 300 }, (_, at) => ({
      name: `added_${at}`,
      displayName: at === 150 ? "Q".repeat(200) : `Added compound ${at}`,
      category: "pesticides" as const,
      otherCategories: [],
      synonyms: [],
    }));
    const footnote = Array.from({ length: 200 }, (_, at) => `footnote${at}`)
      .join(" ")
      .slice(0, 2000);
    const compounds = added.map(({ name }, at) => ({ name, value: `${at}.5`, loq: "0.01", limit: "1000" }));
    const results = resultsOf(
      { pesticides: assay("ppm", compounds, { footnote }) },
      { catalog: createCatalog(added) },
    );
    const pdf = await pdfOf({ ...jobOf({}, snapshotOf({}, { name: "W".repeat(200) })), results });

    const text = squeezed(pdfText(pdf));
    for (const [at, { displayName }] of added.entries()) {
      expect(text).toContain(squeezed(`${displayName} ${at}.500 0.010 1000.000 Pass`));
    }
    expect(text).toContain(squeezed(footnote));
    expect(text).toContain("W".repeat(200));
    const pages = pdfPages(pdf);
    expectNumbered(pages);
    const withRows = pages.filter((page) => page.includes("Added compound"));
    expect(withRows.length).toBeGreaterThan(2);
    for (const page of withRows) expect(page).toMatch(/Pesticides.*Analyte +Result +LOQ +Limit +Verdict/s);
    expect(scanQrCode(pdf)).toBe(PUBLIC_URL);
  });

  // An assay is kept on one page when it seems to fit. Poppler reads nothing that lies beyond the page.
  test.each([40, 46, 52, 80, 90, 100])(
    "no row is lost from an assay of %i, about a page long",
    async (count) => {
      const longestFirst = BUILT_IN_CATALOG.inCategory("pesticides")
        .filter(({ members, total }) => !members && !total)
        .toSorted((a, b) => b.displayName.length - a.displayName.length);
      const wide = count < 60 && { rsd: "1.5", rpd: "2.5", spike: "99.5" };
      const compounds = longestFirst
        .slice(0, count)
        .map(({ name }) => ({ name, value: "1.234", limit: "2", ...wide }));
      const text = pdfText(
        await pdfOf(jobOf({ pesticides: assay("ppm", compounds, { footnote: "The last word." }) })),
      );
      expect(text.match(/1\.234 (1\.5 2\.5 99\.5 )?2\.000 Pass/g)).toHaveLength(count);
      expect(text).toContain("The last word.");
    },
  );

  test("texts of the greatest length run on to further pages", async () => {
    const lines = (tag: string) => Array.from({ length: 150 }, (_, at) => `${tag}${at}.`).join("\n");
    const snapshot = snapshotOf(
      {
        lab: { ...snapshotOf().lab, disclaimer: lines("disclaimer"), accreditation: lines("accreditation") },
      },
      {
        notes: lines("notes"),
        sampling_method: lines("sampling"),
        producer_address: lines("address"),
        report_heading: lines("heading"),
      },
    );
    const compound = {
      name: "lead",
      value: "1",
      qualifiers: lines("qualifier"),
      limit_text: "limit ".repeat(42).trim(),
    };
    const categories = {
      metals: assay("ppb", [compound], { footnote: lines("footnote"), method: lines("method") }),
      general: { info_fields: { amended_notes: lines("amended"), footnote: lines("remark") } },
    };
    const words = new Set(pdfText(await pdfOf(jobOf(categories, snapshot))).split(" "));
    const tags =
      "disclaimer accreditation notes sampling address heading qualifier footnote method amended remark";
    expect(
      tags
        .split(" ")
        .flatMap((tag) => lines(tag).split("\n"))
        .filter((word) => !words.has(word)),
    ).toEqual([]);
  });

  test("text prints as typed, and can be extracted", async () => {
    const typed = String.raw`Δ9 β ≤ µg/g Ñandú Жук #import *x* <b> $y$ _z_ @w \n a->b 2x3 "q" 'r' -- ... ffi // [c]`;
    const { pdf, warnings } = await render(
      jobOf({ metals: metals("1", { footnote: typed }) }, snapshotOf({}, { name: typed })),
    );
    expect(pdfText(pdf).split(typed)).toHaveLength(3);
    expect(warnings).toEqual([]);
  });

  test("neither a tab nor an override of direction can change a figure", async () => {
    const info = { method: "SOP\u202e", footnote: "Replicates 12\t34" };
    const text = pdfText(await pdfOf(jobOf({ metals: metals("1", info) })));
    expect(text).toContain("SOP[U+202E] Tested: 2026-03-17 Replicates 12 34");
  });

  test("a character that no font has is spelt out, with a warning", async () => {
    const { pdf, warnings } = await render(jobOf(HEMP, snapshotOf({}, { name: "Жук\u0378 é\u0007\ud800" })));
    expect(pdfText(pdf)).toContain("Жук[U+0378] é[U+0007][U+D800]");
    expect(warnings).toEqual([expect.stringContaining("U+0378, U+0007, U+D800")]);
  });
});

describe.skipIf(!hasPoppler)("files", () => {
  async function addedPdf(rotations: number[]) {
    const document = await PDFDocument.create({ updateMetadata: false });
    for (const angle of rotations) {
      const page = document.addPage([500, 700]);
      page.setRotation(degrees(angle));
      page.drawText(`Chromatogram ${angle}`, { x: 250, y: 350, size: 12, rotate: degrees(angle) });
    }
    return fileOf(await document.save(), "raw-data.pdf", "application/pdf");
  }

  test("the logo, photo and signature are rendered", async () => {
    const [logo, photo, signature] = [
      fileOf(plainPng(RED), "l.png"),
      fileOf(plainPng(GREEN), "p.png"),
      fileOf(plainPng(BLUE), "s.png"),
    ];
    const snapshot = snapshotOf({ logo, photo, signatures: { "Lab Director": signature } });
    const pdf = await pdfOf(jobOf(FULL_PANEL, snapshot, [logo, photo, signature]));
    expect(pixelsOf(pdf, 1, RED)).toBeGreaterThan(500);
    expect(pixelsOf(pdf, 1, GREEN)).toBeGreaterThan(500);
    expect(pixelsOf(pdf, pdfPages(pdf).length, BLUE)).toBeGreaterThan(500);
  });

  test("an unreadable photo is left out, with a warning", async () => {
    const [logo, photo] = [fileOf(plainPng(RED), "l.png"), fileOf(plainPng(GREEN).subarray(0, 50), "p.png")];
    const { pdf, warnings } = await render(jobOf(HEMP, snapshotOf({ logo, photo }), [logo, photo]));
    expect(warnings).toEqual([expect.stringMatching(/^The photo/)]);
    expect(pixelsOf(pdf, 1, RED)).toBeGreaterThan(500);
  });

  test("additions follow in order, numbered with the rest, whichever way up they are", async () => {
    const additions = [
      await addedPdf([0, 90]),
      fileOf(plainPng(BLUE), "plate.png"),
      await addedPdf([180, 270]),
    ];
    const job = jobOf(HEMP, snapshotOf({ additions }), additions);
    const pdf = await pdfOf(job);
    const pages = pdfPages(pdf);
    expectNumbered(pages);
    expect(pages.slice(-6)).toEqual(
      [
        /Appended: raw-data.pdf; plate.png; raw-data.pdf.*End of certificate/s,
        /Chromatogram 0.*Addition 1: raw-data.pdf/s,
        /Chromatogram 90.*Addition 1/s,
        /Addition 2: plate.png/,
        /Chromatogram 180.*Addition 3/s,
        /Chromatogram 270.*Addition 3/s,
      ].map((words) => expect.stringMatching(words)),
    );
    expect(pixelsOf(pdf, pages.length - 2, BLUE)).toBeGreaterThan(10_000);
    expect(Buffer.compare(pdf, await pdfOf(job))).toBe(0);
  });

  test("a large photo stands as its camera said, and large pictures show like small ones", async () => {
    const [logo, plate] = [
      fileOf(plainPng(RED, 1200, 900), "l.png"),
      fileOf(plainPng(BLUE, 1200, 900), "p.png"),
    ];
    const photos = [1, 2, 3, 4, 5, 6, 7, 8].map((orientation) =>
      fileOf(photo(1600, 800, { orientation }), `${orientation}.jpg`, "image/jpeg"),
    );
    const snapshot = snapshotOf({ logo, photo: photos[0], additions: [...photos, plate] });
    const job = jobOf(HEMP, snapshot, [logo, plate, ...photos]);
    const { pdf, warnings } = await render(job);
    const pages = pdfPages(pdf);
    expectNumbered(pages);
    expect(warnings).toEqual([]);
    // Scaling a picture down rounds its colors.
    expect(pixelsOf(pdf, 1, RED, 1)).toBeGreaterThan(500);
    expect(pixelsOf(pdf, 1, PHOTO_CORNER, 1)).toBeGreaterThan(200);
    expect(pixelsOf(pdf, pages.length, BLUE, 1)).toBeGreaterThan(10_000);
    expect(photos.map((_, n) => cornerOf(pdf, pages.length - 8 + n))).toEqual(
      ["wide", "tall"].flatMap((shape) =>
        ["top left", "top right", "bottom right", "bottom left"].map((corner) => `${shape} ${corner}`),
      ),
    );
    expect(Buffer.compare(pdf, await pdfOf(job))).toBe(0);
  });

  test("an addition that cannot be read stops the certificate", async () => {
    const additions = [fileOf(Buffer.from("%PDF-1.7 and no more"), "cut.pdf", "application/pdf")];
    await expect(render(jobOf(HEMP, snapshotOf({ additions }), additions))).rejects.toThrow(
      '"cut.pdf" cannot be read',
    );
  });
});
