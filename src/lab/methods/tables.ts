import type { Generated, Selectable } from "kysely";
import type { Flag, Json } from "../../platform/database/json.ts";
import type { Tables } from "../../platform/database/tables.ts";
import type { LimitEntry } from "../../rules/results/limits/limit-set.ts";
import type { AssayFormats } from "../../rules/results/report-format-schema.ts";

declare module "../../platform/database/tables.ts" {
  interface Tables {
    limit_sets: {
      id: Generated<number>;
      lab_id: number;
      name: string;
      version: number;
      archived: Flag;
      created_at: string;
      last_modified: string;
      description: string | null;
      limits: Json<LimitEntry[]>;
    };
    report_formats: {
      id: Generated<number>;
      lab_id: number;
      name: string;
      version: number;
      archived: Flag;
      heading: string | null;
      statement: string | null;
      assays: Json<AssayFormats>;
      headline: Json<string[]>;
    };
    test_packages: {
      id: Generated<number>;
      lab_id: number;
      name: string;
      archived: Flag;
      test_type_ids: Json<number[]>;
      limit_set_ids: Json<number[]>;
      report_format_id: number | null;
      turnaround_days: number | null;
      price: string | null;
      description: string | null;
      category_ids: Json<number[]>;
      client_ids: Json<number[]>;
    };
    priorities: {
      id: Generated<number>;
      lab_id: number;
      name: string;
      turnaround_days: number;
      surcharge_percent: string;
      archived: Flag;
    };
  }
}

export type LimitSetRow = Selectable<Tables["limit_sets"]>;
export type TestPackageRow = Selectable<Tables["test_packages"]>;
