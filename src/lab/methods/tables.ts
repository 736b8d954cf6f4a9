import type { Generated, Selectable } from "kysely";
import type { Flag, Json } from "../../platform/database/json.ts";
import type { Tables } from "../../platform/database/tables.ts";
import type { LimitEntry } from "../../rules/results/limits/limit-set.ts";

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
    test_packages: {
      id: Generated<number>;
      lab_id: number;
      name: string;
      archived: Flag;
      test_type_ids: Json<number[]>;
      limit_set_ids: Json<number[]>;
      turnaround_days: number | null;
      price: string | null;
      description: string | null;
    };
  }
}

export type LimitSetRow = Selectable<Tables["limit_sets"]>;
export type TestPackageRow = Selectable<Tables["test_packages"]>;
