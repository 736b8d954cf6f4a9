export const HEADER =
  "Client,License,Sample ID,Sample Name,Type,Date Received,Date Published,Status,Analyte,Result,Units,LOQ,Limit";

const USUAL = {
  client: "Green Acre",
  license: "C11-0000456",
  id: "2503OLD0412.0001",
  name: "Blue Dream",
  type: "Flower - Cured",
  received: "2025-03-03",
  published: "2025-03-07",
  status: "Pass",
  result: "THCA,21.4,%,0.05,",
};

export type PastRow = Partial<typeof USUAL>;

/** A former system's table. Each row says only how it differs from the usual one. */
export function historyTable(...rows: (PastRow | string)[]): string {
  const lines = rows.map((row) =>
    typeof row === "string" ? row : Object.values({ ...USUAL, ...row }).join(),
  );
  return [HEADER, ...lines].join("\n");
}

export const oldPdf = (text: string): Buffer => Buffer.from(`%PDF-1.4\n% ${text}\n%%EOF\n`);
