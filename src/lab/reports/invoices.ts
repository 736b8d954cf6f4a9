import { addDays, monthOf } from "../../rules/dashboard/period.ts";
import { sumOfPrices } from "../../rules/samples/prices.ts";

const USUAL_TERMS_DAYS = 30;
/** What QuickBooks Online imports from one file. The row of headings is one of its 1,000. */
const QUICKBOOKS_MOST = { invoices: 100, rows: 999 };
const XERO_MOST_REFERENCE = 255;

interface InvoiceLine {
  item: string;
  description: string;
  quantity: number;
  rate: string;
  day: string | null;
}

/** One client's work of one month. */
export interface Invoice {
  month: string;
  client: Record<
    "email" | "address_line_1" | "address_line_2" | "city" | "state" | "zipcode",
    string | null
  > & {
    id: number;
    name: string;
    billing_email: string | null;
    terms_days: number | null;
  };
  poNumbers: string[];
  lines: InvoiceLine[];
}

export type Row = Record<string, string | number | null>;

/** Nothing is counted or stored, so every download gives the same number. */
export function invoiceNumber(month: string, clientId: number): string {
  return `INV-${month.replace("-", "")}-${clientId}`;
}

function headOf({ month, client, poNumbers }: Invoice) {
  const [date, terms] = [monthOf(month).to, client.terms_days ?? USUAL_TERMS_DAYS];
  return {
    number: invoiceNumber(month, client.id),
    date,
    due: addDays(date, terms),
    terms,
    orders: poNumbers.join(", "),
  };
}

export const QUICKBOOKS_COLUMNS =
  "*InvoiceNo,*Customer,*InvoiceDate,*DueDate,Terms,Location,Memo,Item(Product/Service),ItemDescription,ItemQuantity,ItemRate,*ItemAmount,Taxable,TaxRate,Service Date";

/** The rows of each file that the invoices need. No invoice is split between two. */
export function quickBooksFiles(invoices: readonly Invoice[]): Row[][] {
  let file: Row[] = [];
  let count = 0;
  const files = [file];
  for (const rows of invoices.map(quickBooksRows)) {
    if (
      count > 0 &&
      (count === QUICKBOOKS_MOST.invoices || file.length + rows.length > QUICKBOOKS_MOST.rows)
    ) {
      [file, count] = [[], 0];
      files.push(file);
    }
    file.push(...rows);
    count++;
  }
  return files;
}

function quickBooksRows(invoice: Invoice): Row[] {
  const { number, date, due, terms, orders } = headOf(invoice);
  const american = (day: string) => `${day.slice(5, 7)}/${day.slice(8)}/${day.slice(0, 4)}`;
  // To QuickBooks, a colon in a name sets a parent before it.
  const flat = (name: string) => name.replace(/\s*:\s*/g, " - ");
  const lines = invoice.lines.length > QUICKBOOKS_MOST.rows ? byItem(invoice.lines) : invoice.lines;
  return lines.map(({ item, description, quantity, rate, day }) => ({
    "*InvoiceNo": number,
    "*Customer": flat(invoice.client.name),
    "*InvoiceDate": american(date),
    "*DueDate": american(due),
    Terms: terms === 0 ? "Due on receipt" : `Net ${terms}`,
    Memo: orders && `PO ${orders}`.slice(0, 1000),
    "Item(Product/Service)": flat(item),
    ItemDescription: description,
    ItemQuantity: quantity,
    ItemRate: rate,
    "*ItemAmount": sumOfPrices(Array(quantity).fill(rate)),
    "Service Date": day && american(day),
  }));
}

/** One line for each package and rate, for an invoice that is too long for any file. */
function byItem(lines: readonly InvoiceLine[]): InvoiceLine[] {
  const joined = new Map<string, InvoiceLine>();
  for (const { item, rate, quantity } of lines) {
    const line = joined.get(`${rate} ${item}`) ?? { item, rate, description: item, quantity: 0, day: null };
    line.quantity += quantity;
    joined.set(`${rate} ${item}`, line);
  }
  return [...joined.values()];
}

export const XERO_COLUMNS =
  "*ContactName,EmailAddress,POAddressLine1,POAddressLine2,POAddressLine3,POAddressLine4,POCity,PORegion,POPostalCode,POCountry,*InvoiceNumber,Reference,*InvoiceDate,*DueDate,InventoryItemCode,*Description,*Quantity,*UnitAmount,Discount,*AccountCode,*TaxType,TrackingName1,TrackingOption1,TrackingName2,TrackingOption2,Currency,BrandingTheme";

export function xeroRows(invoice: Invoice, accountCode: string, taxType: string): Row[] {
  const { number, date, due, orders } = headOf(invoice);
  const { client } = invoice;
  return invoice.lines.map(({ description, quantity, rate }) => ({
    "*ContactName": client.name,
    EmailAddress: client.billing_email ?? client.email,
    POAddressLine1: client.address_line_1,
    POAddressLine2: client.address_line_2,
    POCity: client.city,
    PORegion: client.state,
    POPostalCode: client.zipcode,
    "*InvoiceNumber": number,
    Reference: orders.slice(0, XERO_MOST_REFERENCE),
    "*InvoiceDate": date,
    "*DueDate": due,
    "*Description": description,
    "*Quantity": quantity,
    "*UnitAmount": rate,
    "*AccountCode": accountCode,
    "*TaxType": taxType,
  }));
}
