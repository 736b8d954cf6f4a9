import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const filingAddress: Migration = {
  name: "025-filing-address",
  up: (db) =>
    runStatements(
      db,
      `alter table metrc_settings add column license_number text;
      alter table metrc_manifests add column read_at text not null default '';
      create index metrc_manifests_unread on metrc_manifests (lab_id, modified_at) where problem is not null;

      alter table filings add column base_url text;
      alter table filings add column elsewhere integer not null default 0;
      alter table filings add column sandbox integer not null default 0;
      alter table filings add column warnings text not null default '[]';
      update filings set base_url = (select base_url from metrc_settings where lab_id = filings.lab_id)
        where step_at is not null;
      update filings set sandbox = 1 where lower(base_url) like 'https://sandbox%';
      drop index filings_open;
      create index filings_open on filings (lab_id, id) where state <> 'filed' or elsewhere = 1 or sandbox = 1`,
    ),
};
