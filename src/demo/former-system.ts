import { importHistory } from "../lab/history/import-history.ts";
import type { Caller } from "../platform/actor.ts";
import { BUILT_IN_CATALOG } from "../rules/catalog/catalog.ts";
import { historyInSheet } from "../rules/spreadsheets/history/history.ts";
import { CLIENTS } from "./demo-lab.ts";
import { madeUpPdf } from "./made-up-pdf.ts";
import { daysAgo } from "./order-steps.ts";

const HEADER =
  "License,Sample ID,Sample Name,Type,Date Received,Date Published,Status,Analyte,Result,Units,Limit";

const SAMPLES = [
  { id: "OLD-1041", days: 540, thca: "17.9", lead: "41" },
  { id: "OLD-1102", days: 420, thca: "18.6", lead: "640" },
  { id: "OLD-1187", days: 300, thca: "19.4", lead: "ND" },
];

/** Moves in the farm's samples from before the lab had Assay. */
export async function moveIn(store: Parameters<typeof importHistory>[0], operator: Caller): Promise<void> {
  const rows = SAMPLES.flatMap(({ id, days, thca, lead }, at) => {
    const dates = [days + 4, days].map((ago) => daysAgo(ago).toISOString().slice(0, 10));
    return [
      `Tested,THCA,${thca},%,`,
      "Tested,d9-THC,0.5,%,",
      `${Number(lead) > 500 ? "Fail" : "Pass"},Lead,${lead},ppb,500`,
    ].map(
      (result) =>
        `${CLIENTS.farm.license_number},${id},Early crop ${at + 1} (made up),Flower - Cured,${dates.join()},${result}`,
    );
  });
  const sheet = {
    place: { file: "former-system.csv" },
    rows: [HEADER, ...rows].map((line, at) => ({ number: at + 1, cells: line.split(",") })),
  };
  await importHistory(store, operator, {
    history: historyInSheet(sheet, BUILT_IN_CATALOG, {}, SAMPLES.length),
    certificates: SAMPLES.map(({ id }) => ({
      path: `${id}.pdf`,
      read: () => madeUpPdf(`A made-up certificate of a former system, for ${id}`),
    })),
    submit: true,
  });
}
