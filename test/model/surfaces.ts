// The places where someone outside the lab can see a verdict. Each gives what it shows as passed: "sample", an assay
// or a compound.

import { parse } from "csv-parse/sync";
import { pdfPages } from "../support/pdf.ts";
import type { Lab } from "./lab.ts";
import { ASSAYS, COMPOUNDS } from "./menu.ts";
import type { Sample } from "./model.ts";
import { UNRENDERED } from "./service.ts";

/** Every link to a public page or a certificate that the client was ever given. */
export interface Links {
  pages: Set<string>;
  pdfs: Set<string>;
}

type Surface = (lab: Lab, sample: Sample, links: Links) => Promise<string[]>;

/** These follow the issue, whatever holds the release. */
export const FOR_THE_STATE = ["the regulator's report", "the filing for Metrc"];

export const SURFACES: Record<string, Surface> = {
  async "the client's list"({ call }, { id, order }) {
    const { samples } = (await call(order.client, "listOwnSamples", { order_id: order.id })).body;
    return samples.filter((each) => each.id === id).flatMap(passesInSample);
  },

  async "the client's order"({ call }, { id, order }) {
    const { samples } = (await call(order.client, "getOwnOrder", { id: order.id })).body.order;
    return samples.filter((each) => each.id === id).flatMap(passesInSample);
  },

  async "the client's trends"({ call }, { id, order }) {
    const { samples } = (await call(order.client, "listOwnTrends", { limit: 4 })).body;
    return samples.flatMap((each) => (each.id === id && each.status === 1 ? "sample" : []));
  },

  async "the client's export of samples"({ call }, { id, order }) {
    const { text } = await call(order.client, "exportOwnSamples", { order_id: order.id });
    return rowsOf(text, id).flatMap(({ status }) => (status.split(", ").includes("Pass") ? "sample" : []));
  },

  async "the client's export of results"({ call }, { id, order }) {
    const { text } = await call(order.client, "exportOwnResults", { order_id: order.id });
    return rowsOf(text, id).flatMap((row) => [
      ...(row.sample_status === "passed" ? ["sample"] : []),
      ...(row.category_status === "passed" ? [row.category] : []),
      ...(row.status === "passed" ? [row.compound] : []),
    ]);
  },

  async "a public page"({ service }, _sample, { pages }) {
    const passes: string[] = [];
    for (const url of pages) {
      const { payload: html } = await service.request({ url });
      if (html.includes('"outcome"><b class="verdict pass"')) passes.push("sample");
      for (const [, assay, row] of html.matchAll(
        /<summary>([^<]+) <b class="verdict pass"|is-pass">\s*<th[^>]*>([^<]+)/g,
      ))
        passes.push(nameOf(assay ?? row));
    }
    return passes;
  },

  async "a PDF"({ service }, { order }, { pages, pdfs }) {
    const passes: string[] = [];
    for (const url of [...pdfs, ...[...pages].slice(-1).map((page) => `${page}/coa.pdf`)]) {
      const { statusCode, headers, rawPayload } = await service.request({ url });
      if (statusCode !== 200) continue;
      const [, verdict, client] = /own-(\w+)-(\w+)/.exec(String(headers["content-disposition"])) ?? [];
      if (client && client !== order.client)
        throw new Error(`${order.client} got a certificate made for ${client}.`);
      passes.push(...(verdict ? (verdict === "pass" ? ["sample"] : []) : passesInPdf(rawPayload)));
    }
    return passes;
  },

  async "the regulator's report"({ call }, { id }) {
    const { body } = await call("key", "getRegulatorReport", { sample_id: id });
    return body.report ? passesInReport(body.report) : [];
  },

  async "the filing for Metrc"({ call }, { id }) {
    const { filing } = (await call("key", "getFiling", { sample_id: id })).body;
    // One that is filed lists no blockers, and is not filed again.
    return filing.blockers.length === 0 && filing.state !== "filed" ? passesInRows(filing.rows) : [];
  },
};

/** An assay keeps the `status` that the lab sent, and has `verdict` beside it where the figures prove less. */
export function passesInSample({ status, lab_data }: any): string[] {
  const assays = Object.entries<any>(lab_data?.categories ?? {});
  return [
    ...(status === 1 || lab_data?.status === 1 ? ["sample"] : []),
    ...assays.flatMap(([name, assay]) => ((assay.verdict ?? assay.status) === 1 ? name : [])),
    ...assays.flatMap(([, { compounds = [], totals }]) => passing([...compounds, ...totals], "name")),
  ];
}

/** A lab files a report only when it has no blockers. */
export function passesInReport({ blockers, status, categories, results }: any): string[] {
  if (blockers.length > 0) return [];
  return [
    ...(status === 1 ? ["sample"] : []),
    ...passing(categories, "category"),
    ...passing(results, "name"),
  ];
}

export function passesInRows(rows: { LabTestTypeName: string; Passed: boolean }[]): string[] {
  return rows.flatMap(({ LabTestTypeName, Passed }) => (Passed ? LabTestTypeName : []));
}

function passesInPdf(pdf: Buffer): string[] {
  if (pdf.toString("latin1", 0, UNRENDERED.length) !== UNRENDERED)
    return passesInText(pdfPages(pdf).join("\n"));
  const { verdict, summary, assays } = JSON.parse(pdf.toString().slice(UNRENDERED.length));
  const rows = assays.flatMap(({ tables }) => tables[0]?.rows ?? []);
  return [{ title: "sample", verdict }, ...summary, ...assays, ...rows].flatMap((part) =>
    part.verdict?.label === "Pass" ? nameOf(part.title ?? part.name) : [],
  );
}

/** The sample's verdict stands alone above the summary. An assay's or a compound's ends the line of its title. */
function passesInText(text: string): string[] {
  const [head] = text.split("Summary of tests");
  const titles = [...text.matchAll(/^(\S+(?: \S+)*) {2}.*\bPass$/gm)].map(([, title]) => nameOf(title));
  return /^ *✓ Pass\b/m.test(head) ? ["sample", ...titles] : titles;
}

const NAMES = new Map(Object.entries({ ...ASSAYS, ...COMPOUNDS }).map(([name, { title }]) => [title, name]));

/** A title may end with the marks of its footnotes. */
const nameOf = (title: string) => NAMES.get(title.replace(/[ §†‡¶*]+$/, "")) ?? title;

const passing = (rows: any[], key: string): string[] =>
  rows.flatMap((row) => (row.status === 1 ? row[key] : []));

const rowsOf = (csv: string, id: string) =>
  parse<Record<string, string>>(csv, { bom: true, columns: true }).filter(
    ({ sample_id }) => sample_id === id,
  );
