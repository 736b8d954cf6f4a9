import { Readable } from "node:stream";
import { z } from "zod";
import { invalidFields } from "../../platform/api-error.ts";
import { BYTE_ORDER_MARK, csvRow } from "../../platform/csv.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { integerIn } from "../../platform/forms/scalars.ts";
import { filled, shortText } from "../../platform/forms/text.ts";
import { downloadRoute, type Route } from "../../platform/http/route.ts";
import { monthOf } from "../../rules/dashboard/period.ts";
import { dayIn } from "../../rules/dates.ts";
import { getLab } from "../accounts/labs.ts";
import { clientBilling, clientProfile, labProfile } from "../accounts/profile.ts";
import { chargesOf } from "../samples/charges.ts";
import { type FinishedSample, finishedSamples } from "./finished-work.ts";
import {
  type Invoice,
  invoiceNumber,
  QUICKBOOKS_COLUMNS,
  quickBooksFiles,
  type Row,
  XERO_COLUMNS,
  xeroRows,
} from "./invoices.ts";
import { timesOf } from "./scan.ts";

const LIST_COLUMNS =
  "client_id,client_name,client_license_number,client_email,order_id,sample_id,sample_name,date_finished,package,price,withdrawn,priority,po_number,invoice_number";

/** A client's month: all its finished work as a list, and what is billed of it. */
interface Account {
  listed: Row[];
  invoice: Invoice;
}

async function accountsOf(db: Db, labId: number, zone: string, month: string): Promise<Account[]> {
  const accounts = new Map<number, Account>();
  for await (const page of finishedSamples(db, labId, timesOf(monthOf(month), zone))) {
    for (const sample of page) {
      const client = { id: sample.client_id, ...clientProfile(sample), ...clientBilling(sample) };
      const account = accounts.get(client.id) ?? {
        listed: [],
        invoice: { month, client, poNumbers: [], lines: [] },
      };
      accounts.set(client.id, account);
      addSample(account, sample, dayIn(zone, sample.finished_at));
    }
  }
  return [...accounts.values()].sort((a, b) => a.invoice.client.name.localeCompare(b.invoice.client.name));
}

function addSample({ listed, invoice }: Account, sample: FinishedSample, day: string): void {
  const { client, month, poNumbers } = invoice;
  const { po_number } = sample;
  const about = {
    client_id: client.id,
    client_name: client.name,
    client_license_number: (sample.premises ? fromJson(sample.premises) : clientProfile(sample))
      .license_number,
    client_email: client.email,
    order_id: sample.order_id,
    sample_id: sample.id,
    sample_name: fromJson(sample.fields).name ?? "",
    date_finished: day,
    withdrawn: String(sample.published_version === null),
    priority: sample.priority && fromJson(sample.priority).name,
    po_number,
    invoice_number: sample.isBilled ? invoiceNumber(month, client.id) : null,
  };
  const charges = chargesOf(sample);
  for (const { name, price } of charges.length > 0 ? charges : [{ name: null, price: null }]) {
    listed.push({ ...about, package: name, price });
    if (!sample.isBilled) continue;
    // Work without a price is listed too, so that nobody takes the invoice for whole.
    const item = name ?? "Testing";
    const notes = [about.priority, po_number && `PO ${po_number}`, price === null && "no price set"];
    const description = [`${item}: ${sample.id} ${about.sample_name}`, ...notes].filter(Boolean).join(", ");
    invoice.lines.push({ item, description, quantity: 1, rate: price ?? "0.00", day });
    if (po_number && !poNumbers.includes(po_number)) poNumbers.push(po_number);
  }
}

function csvOf(header: string, rows: readonly Row[], start = ""): Readable {
  const columns = header.split(",");
  function* lines(): Generator<string> {
    yield start + csvRow(columns);
    for (const row of rows) yield csvRow(columns.map((column) => row[column]));
  }
  return Readable.from(lines(), { objectMode: false });
}

export const billingRoute: Route = downloadRoute({
  name: "exportBilling",
  method: "GET",
  path: "/v0/labs/billing.csv",
  tag: "Dashboard",
  summary: "Download a month's finished work or invoices, as CSV",
  description: "A sample is in one month only, at the prices that held when it was ordered.",
  permission: "read",
  query: {
    month: z
      .string()
      .regex(/^20\d\d-(0[1-9]|1[0-2])$/, "Write a month as YYYY-MM.")
      .describe("In the lab's time zone; this month by default")
      .optional(),
    format: z
      .enum(["quickbooks", "xero"], "Use quickbooks or xero.")
      .describe("An invoice for each client, for this program. Without it, a plain list")
      .optional(),
    part: integerIn(1, 1000)
      .describe("Which file, where QuickBooks needs several: each holds up to 100 invoices and 1,000 rows")
      .optional(),
    account_code: filled(shortText).describe("Xero's account for the revenue. 400 by default").optional(),
    tax_type: filled(shortText).describe("The name of a tax rate in Xero. Tax Exempt by default").optional(),
  },
  download: "text/csv; charset=utf-8",
  async handle({
    db,
    caller,
    query: { format, part, account_code = "400", tax_type = "Tax Exempt", ...query },
  }) {
    const zone = labProfile(await getLab(db, caller)).time_zone;
    const month = query.month ?? dayIn(zone, new Date()).slice(0, 7);
    const accounts = await accountsOf(db, caller.labId, zone, month);
    if (!format) {
      const rows = accounts.flatMap(({ listed }) => listed);
      return { filename: `finished-work-${month}.csv`, body: csvOf(LIST_COLUMNS, rows, BYTE_ORDER_MARK) };
    }

    const invoices = accounts.flatMap(({ invoice }) => (invoice.lines.length > 0 ? invoice : []));
    const isXero = format === "xero";
    const files = isXero
      ? [invoices.flatMap((invoice) => xeroRows(invoice, account_code, tax_type))]
      : quickBooksFiles(invoices);
    const rows = files[(part ?? 1) - 1];
    if (!rows || (files.length > 1 && !part))
      throw invalidFields({
        part: [`This month has ${files.length} in all. Ask for each, from 1 to ${files.length}.`],
      });
    const which = files.length > 1 ? `-${part}-of-${files.length}` : "";
    return {
      filename: `invoices-${month}-${format}${which}.csv`,
      body: csvOf(isXero ? XERO_COLUMNS : QUICKBOOKS_COLUMNS, rows),
    };
  },
});
