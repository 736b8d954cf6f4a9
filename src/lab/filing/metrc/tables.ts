import type { Generated, Selectable } from "kysely";
import type { Flag, Json } from "../../../platform/database/json.ts";
import type { Tables } from "../../../platform/database/tables.ts";
import type { ManifestPackage } from "../../../rules/states/metrc/manifest.ts";
import type { MappedTest } from "../../../rules/states/metrc/mapping.ts";
import type { MetrcRow } from "../../../rules/states/metrc/rows.ts";
import type { FilingState, MetrcOptions } from "./schemas.ts";

/** What is recorded in Metrc for one version of a sample. */
export interface Outgoing {
  version: number;
  tag: string;
  result_date: string;
  rows: MetrcRow[];
}

declare module "../../../platform/writer/tables.ts" {
  interface LabsTable {
    /** Set with the first mapping or setting, so that other labs publish without a further query. */
    uses_metrc: Generated<Flag>;
  }
}

declare module "../../../platform/database/tables.ts" {
  interface Tables {
    metrc_settings: {
      lab_id: number;
      base_url: string | null;
      /** Null for the one in the lab's profile. */
      license_number: string | null;
      sealed_vendor_key: string | null;
      sealed_user_key: string | null;
      /** Null while `auto_file` is off. */
      auto_file_since: string | null;
      /** The end of Metrc's last `Retry-After`. No server calls it for this lab until then. */
      paused_until: string | null;
      /**
       * When the next poll is due; null without a connection. During a poll, when another server may take
       * over.
       */
      poll_due_at: string | null;
      polled_until: string | null;
      poll_error: string | null;
      options: Json<Partial<MetrcOptions>>;
    };
    metrc_mappings: {
      lab_id: number;
      test_package_id: number;
      batch: string | null;
      confirmed_at: string;
      confirmed_by: string;
      tests: Json<MappedTest[]>;
    };
    metrc_manifests: {
      id: Generated<number>;
      lab_id: number;
      /** A sandbox and a state's live system give out the same ids. */
      base_url: string;
      delivery_id: string;
      number: string;
      shipper_name: string;
      shipper_license: string;
      voided: Flag;
      modified_at: string;
      /** When its packages were last asked for. */
      read_at: string;
      /** Why its packages could not be read. */
      problem: string | null;
      order_id: string | null;
      packages: Json<ManifestPackage[]>;
      /** As they stood when the order was made. */
      ordered_packages: Json<ManifestPackage[]> | null;
    };
    filings: {
      id: Generated<number>;
      lab_id: number;
      sample_id: string;
      state: FilingState;
      message: string | null;
      /** The address that it was queued for. */
      base_url: string | null;
      /** The lab has since connected to another address, for which nothing is filed. */
      elsewhere: Flag;
      /** That address is for practice, so the state has nothing. */
      sandbox: Flag;
      /** What Metrc said in answer to the last record. */
      warnings: Json<string[]>;
      /** The last version whose CSV was downloaded. */
      csv_version: number | null;
      /** The version that Metrc holds, or may hold. */
      sent_version: number | null;
      /** While queued, the one delivery that may act on it. */
      delivery_id: number | null;
      /** `recording` and `attaching` are stored before the call, so they outlast a crash or a lost answer. */
      step: "recording" | "recorded" | "attaching" | "attached" | null;
      /** When it was queued or last took a step. */
      step_at: string | null;
      /** A person has been told that the package has results under other names. */
      beside_others: Flag;
      filed_at: string | null;
      /** From the person who marked it as filed another way. */
      note: string | null;
      /** The numbers that a person gave for the published version, as pairs of name and number. */
      quantities: Json<[string, string][]>;
      outgoing: Json<Outgoing> | null;
    };
  }
}

export type SettingsRow = Selectable<Tables["metrc_settings"]>;
export type MappingRow = Selectable<Tables["metrc_mappings"]>;
export type ManifestRow = Selectable<Tables["metrc_manifests"]>;
export type FilingRow = Selectable<Tables["filings"]>;
