import type {
  Assay,
  Certificate,
  Fact,
  Headline,
  Notice,
  Row,
  Table,
  Tone,
  Verdict,
} from "../document/certificate.ts";
import { present } from "../document/wording.ts";
import { type Html, html } from "./html.ts";

const MARKS: Record<Tone, string | null> = { pass: "✓", fail: "✗", caution: "!", neutral: null };
/** A longer assay starts folded, unless something in it needs a look. */
const MOST_ROWS_UNFOLDED = 24;
/** With more, a phone sets each row as a block, so that no figure or verdict is out of sight. */
const MOST_COLUMNS_ON_A_PHONE = 2;

export function verdictMarkup({ label, tone }: Verdict): Html {
  const mark = MARKS[tone];
  return html`<b class="verdict ${tone}">${mark && html`<span aria-hidden="true">${mark} </span>`}${label}</b>`;
}

export function noticeMarkup({ title, lines, tone }: Notice): Html {
  return html`<section class="notice ${tone}"><h2>${title}</h2>${lines.map((line) => html`<p>${line}</p>`)}</section>`;
}

export function factsMarkup(facts: readonly Fact[]): Html {
  return html`<dl>${facts.map(({ label, text }) => html`<dt>${label}</dt><dd>${text}</dd>`)}</dl>`;
}

export function resultsMarkup({ headlines, summary, assays }: Certificate): Html {
  const awaited = summary.filter(({ title }) => !assays.some((assay) => assay.title === title));
  return html`
    ${headlines.length > 0 && html`<ul class="headlines" aria-label="Key results">${headlines.map(headlineMarkup)}</ul>`}
    <h2>Results</h2>
    ${assays.map(assayMarkup)}
    ${awaited.map(({ title, verdict }) => html`<p class="awaited">${title} ${verdictMarkup(verdict)}</p>`)}`;
}

function headlineMarkup({ label, text, units, details, verdict }: Headline): Html {
  return html`<li>${label}<p><strong>${text}</strong> ${units}</p>
    ${details.map((detail) => html`<small>${detail}</small>`)}${verdict && verdictMarkup(verdict)}</li>`;
}

function assayMarkup({ title, verdict, tables, facts, notes, signatory }: Assay): Html {
  const rows = tables.reduce((count, table) => count + table.rows.length, 0);
  const open = rows <= MOST_ROWS_UNFOLDED || verdict.tone === "fail" || verdict.tone === "caution";
  const names = present([signatory?.name, signatory?.title]).join(", ");
  const label = signatory?.state === "signed" ? "Signed" : "Signatory";
  const lines = [
    ...facts.map(({ label, text }) => `${label}: ${text}`),
    names && `${label}: ${names}${signatory?.state === "unsigned" ? " (not signed)" : ""}`,
  ];
  return html`<details ${open && "open"}>
    <summary>${title} ${verdictMarkup(verdict)}</summary>
    ${tables.map((table) => tableMarkup(table, title))}
    ${present([present(lines).join(" · "), ...notes]).map((note) => html`<p class="note">${note}</p>`)}
  </details>`;
}

function tableMarkup(table: Table, title: string): Html {
  const headings = table.columns.map(
    ({ heading, units, kind }) =>
      html`<th scope="col" class="${kind}">${heading}<small>${units}</small></th>`,
  );
  const isWide = table.columns.filter(({ kind }) => kind !== "detail").length > MOST_COLUMNS_ON_A_PHONE;
  return html`<div class="table${isWide && " wide"}" role="region" tabindex="0" aria-label="${title}: ${table.subject}"><table>
    <thead><tr><th scope="col">${table.subject}</th>${headings}${table.judged && html`<th scope="col">Verdict</th>`}</tr></thead>
    <tbody>${table.rows.map((row) => rowMarkup(row, table))}</tbody>
  </table></div>`;
}

function rowMarkup({ name, cells, verdict, total, note }: Row, { columns, judged }: Table): Html {
  return html`<tr class="${present([total && "total", verdict && `is-${verdict.tone}`]).join(" ")}">
    <th scope="row">${name}${note && html`<small>${note}</small>`}</th>
    ${columns.map(({ kind, heading, units }, at) => html`<td class="${kind}" data-label="${heading} ${units}">${cells[at]}</td>`)}
    ${judged && html`<td class="judged">${verdict && verdictMarkup(verdict)}</td>`}</tr>`;
}
