import { z } from "zod";
import { audienceOf, type Scope } from "../../platform/actor.ts";
import { invalidRequest } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { boolean, commaSeparated, idFrom, integer } from "../../platform/forms/scalars.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { forBoth } from "../../platform/http/sides.ts";
import { SAMPLE_TYPES } from "../../rules/catalog/taxonomy.ts";
import { clientRegister, licenseKey } from "../../rules/samples/entry-warnings.ts";
import type { ListRow } from "../../rules/spreadsheets/read-list.ts";
import { addNote, attempt, type Report } from "../../rules/spreadsheets/report.ts";
import { reportSchema } from "../../rules/spreadsheets/report-schema.ts";
import { readSampleCell, unrounded } from "../../rules/spreadsheets/sample-cells.ts";
import { clients } from "../accounts/clients.ts";
import { heldLicenses } from "../accounts/licenses.ts";
import { clientProfileSchema } from "../accounts/profile.ts";
import { offeredPackages } from "../methods/test-packages/test-packages.ts";
import { NEW_SAMPLE_SCHEMAS } from "../samples/orders/order-schema.ts";
import { readingFields, readUpload, resultFields } from "./read-upload.ts";

const common = {
  method: "POST",
  permission: "orders.write",
  file: { description: "CSV, TSV or a workbook, with a row of headings" },
} as const;
const listFields = { encoding: readingFields.encoding, hidden: readingFields.hidden };
const { unknown_names: _names, ...notes } = reportSchema.shape;

const newClientSchema = clientProfileSchema.partial().extend({ name: clientProfileSchema.shape.name });

/** The row as the schema reads it. Each fault becomes a problem at its cell. */
function checkRow<T>(schema: z.ZodType<T>, values: object, row: ListRow, report: Report): T[] {
  const { data, error } = schema.safeParse(values);
  for (const issue of error?.issues ?? []) {
    const field = String(issue.path[0]);
    const cell = row.cells[field];
    const cause = cell ? issue.message : `The ${field.replace("_id", "")} is missing.`;
    addNote(report, "problems", { ...row.place, ...(cell && { column: cell.column }) }, cause);
  }
  return data ? [data] : [];
}

/** Leaves out the clients that the lab has already, so that importing a file twice adds nobody twice. */
async function newClients(db: Db, labId: number, items: readonly string[], report: Report) {
  const known = clientRegister(await heldLicenses(db, labId));
  return items.flatMap((item) => {
    const row: ListRow = JSON.parse(item);
    const values = Object.entries(row.cells).map(([field, { text, column }]) => [
      field,
      attempt(report, { ...row.place, column }, () => unrounded(text)),
    ]);
    return checkRow(newClientSchema, Object.fromEntries(values), row, report).filter((client) => {
      // One business may hold several licenses, each as a client of its own.
      const telling = licenseKey(client.license_number) ? "license_number" : "name";
      const twin = known.warningsFor(client).find(({ error_field }) => error_field === telling);
      if (twin) addNote(report, "set_aside", row.place, `${twin.message} The row is skipped.`);
      else known.add(client);
      return !twin;
    });
  });
}

async function newSamples(db: Db, scope: Scope, items: readonly string[], defaults: object, report: Report) {
  const packages = await offeredPackages(db, scope).execute();
  return items.flatMap((item) => {
    const row: ListRow = JSON.parse(item);
    // A client's own LIMS id is not the lab's.
    if (scope.clientId !== null) delete row.cells.lims_id;
    const values = Object.entries(row.cells).map(([field, { text, column }]) => [
      field,
      attempt(report, { ...row.place, column }, () => readSampleCell(field, text, packages)),
    ]);
    if (values.some(([, value]) => value === undefined)) return [];
    const schema: z.ZodType<object> = NEW_SAMPLE_SCHEMAS[audienceOf(scope)];
    return checkRow(schema, { ...defaults, ...Object.fromEntries(values) }, row, report);
  });
}

function notesOf({ unknown_names: _none, ...report }: Report): Omit<Report, "unknown_names"> {
  return report;
}

export const listImportRoutes: Route[] = [
  route({
    ...common,
    name: "importClients",
    path: "/v0/labs/clients/import",
    tag: "Import",
    summary: "Preview or add clients from a spreadsheet",
    description:
      'Without `submit` nothing is stored. A row with a known license, or with no license and a known name, is skipped. "N/A" and "Pending" are no licenses.',
    form: {
      ...listFields,
      submit: boolean.describe("Add the clients, all or none. Refused while there is a problem").optional(),
    },
    answer: { submitted: z.boolean(), clients: z.array(newClientSchema).describe("The new ones"), ...notes },
    async handle({ services, db, caller, file, form, write }) {
      const { items, report } = await readUpload(services, caller, "clients", { file }, form);
      if (!form.submit)
        return {
          submitted: false,
          clients: await newClients(db, caller.labId, items, report),
          ...notesOf(report),
        };
      return write(async (change) => {
        const added = await newClients(change.db, change.labId, items, report);
        const [problem] = report.problems;
        if (problem)
          throw invalidRequest(problem.message, { file: report.problems.map(({ message }) => message) });
        for (const client of added) await clients.create(change, client);
        return { submitted: true, clients: added, ...notesOf(report) };
      });
    },
  }),
  ...forBoth(({ audience, root, own, tagFor }) => [
    route({
      ...common,
      name: `import${own}Samples`,
      path: `${root}/samples/import`,
      tag: tagFor("Import"),
      summary: "Read an order's samples from a spreadsheet",
      description: "Stores nothing. Where there is no problem, `samples` is ready for an order.",
      form: {
        ...listFields,
        date_order: resultFields.date_order,
        type_id: idFrom(SAMPLE_TYPES, "/v0/sampletypes").describe("For rows that state none").optional(),
        test_package_ids: commaSeparated(integer).describe("For rows that state none").optional(),
      },
      answer: {
        samples: z.array(NEW_SAMPLE_SCHEMAS[audience]).describe("Empty while there is a problem"),
        ...notes,
      },
      async handle({ services, db, caller, file, form: { encoding, hidden, date_order, ...defaults } }) {
        const { items, report } = await readUpload(
          services,
          caller,
          "samples",
          { file },
          { encoding, hidden, date_order },
        );
        const samples = await newSamples(db, caller, items, defaults, report);
        return { samples: report.counts.problems > 0 ? [] : (samples as never), ...notesOf(report) };
      },
    }),
  ]),
];
