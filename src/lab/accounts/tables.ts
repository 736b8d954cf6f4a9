import type { Generated, Selectable } from "kysely";
import type { Flag, Json } from "../../platform/database/json.ts";
import type { Tables } from "../../platform/database/tables.ts";
import type { LabSettings } from "../../rules/lab-settings.ts";
import type { CustomFieldNames } from "../../rules/samples/custom-fields.ts";
import type { Attachment } from "../attachments/attachments.ts";
import type { ClientBilling, ClientProfile, LabProfile, Premises } from "./profile.ts";

declare module "../../platform/writer/tables.ts" {
  interface LabsTable {
    code: string;
    order_count: number;
    sample_count: number;
    /** Counts changes to anything that results are judged by: settings, limit sets, test packages. */
    rules_version: number;
    settings: Json<Partial<LabSettings & { custom_fields: CustomFieldNames }>>;
    profile: Json<Partial<LabProfile>>;
    files: Json<Attachment[]>;
  }
}

declare module "../../platform/database/tables.ts" {
  interface Tables {
    clients: {
      id: Generated<number>;
      lab_id: number;
      created_at: string;
      last_modified: string;
      archived: Generated<Flag>;
      hold_until_paid: Generated<Flag>;
      search_text: string;
      profile: Json<Partial<ClientProfile>>;
      /** Apart from the profile, which certificates freeze. */
      billing: Json<Partial<ClientBilling>>;
    };
    /** Those of a client besides the one in its profile. */
    licenses: {
      id: Generated<number>;
      lab_id: number;
      client_id: number;
      archived: Flag;
      search_text: string;
      premises: Json<Premises>;
    };
    api_keys: {
      id: Generated<number>;
      lab_id: number;
      client_id: number | null;
      name: string | null;
      key_hash: string;
      /** The key's first characters, to tell keys apart in a list. */
      key_hint: string;
      sealed_secret: string;
      signing: Flag;
      read_only: Flag;
      allow_from: Json<string[]>;
      /** The signatories whose stored signatures its results may print, one a line. */
      signs_as: string | null;
      created_at: string;
      last_used_at: string | null;
      revoked_at: string | null;
    };
  }
}

declare module "../../platform/writer/change.ts" {
  interface Events {
    /** A setting of the lab, or of one client, that holds results has changed. */
    "lab.hold_rules_changed": { of: { client_id?: number } };
    "lab.holidays_changed": { holidays: string[] };
  }
}

export type ClientRow = Selectable<Tables["clients"]>;
export type LicenseRow = Selectable<Tables["licenses"]>;
export type KeyRow = Selectable<Tables["api_keys"]>;
