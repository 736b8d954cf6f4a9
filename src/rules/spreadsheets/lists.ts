import { CLIENT_FIELDS } from "../samples/fields.ts";

export interface ListKind {
  /** For each field, the headings that it goes by. A row needs `name`. */
  headings: Record<string, string>;
  most: number;
  what: string;
}

const SAMPLE_SYNONYMS: Record<string, string> = {
  name: "sample name, product name, product, item name, item, sample",
  type_id: "sample type, product type, matrix",
  strain_name: "cultivar",
  batch_id: "batch id, batch no, batch number",
  lot_id: "lot id, lot no, lot number",
  manifest_id: "manifest id, manifest no, manifest number",
  production_date: "production date, harvest date, harvested, produced",
  date_samples_collected: "date collected, collection date, date sampled",
  due_date: "date due",
  producer_license: "producer's license",
  notes: "note, comments, comment",
};

// biome-ignore format: a table
export const LISTS = {
  clients: { what: "clients", most: 2000, headings: {
    name: "client name, client, company name, company, business name, customer name, customer, licensee, name",
    license_number: "license number, licence number, license no, licence no, license, licence",
    email: "email, email address, contact email",
    phone: "phone, phone number, telephone, tel",
    url: "url, website, web",
    address_line_1: "address line 1, address 1, street address, address, street",
    address_line_2: "address line 2, address 2, suite",
    city: "city, town",
    state: "state, province",
    zipcode: "zipcode, zip, postal code, postcode",
  } },
  samples: { what: "samples", most: 500, headings: {
    ...Object.fromEntries(Object.entries(CLIENT_FIELDS).map(([field, { label }]) =>
      [field, [SAMPLE_SYNONYMS[field] ?? field, field, label].join()])),
    regulator_sample_id: "regulator sample id, regulator's sample id, regulator's id, regulator id, state sample id, metrc tag, metrc id, package tag, tag",
    test_package_ids: "tests, test packages, test package, test package ids, packages, panel, test",
    lims_id: "lims id",
  } },
} satisfies Record<string, ListKind>;
