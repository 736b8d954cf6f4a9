import type { Generated, Selectable } from "kysely";
import type { Flag, Json } from "../../../platform/database/json.ts";
import type { Tables } from "../../../platform/database/tables.ts";
import type { AuthorizedAnalyst } from "../../../rules/qc/analysts.ts";
import type { ControlKind } from "../../../rules/qc/kinds.ts";
import type { MethodDefinition } from "../../../rules/qc/method.ts";

/** A control chart's center and spread, where the lab has fixed them. */
export interface ChartLimit {
  compound: string;
  kind: ControlKind;
  /** Without it, for every level that has no limits of its own. */
  level?: string | undefined;
  mean: string;
  sd: string;
}

declare module "../../../platform/database/tables.ts" {
  interface Tables {
    methods: {
      id: Generated<number>;
      lab_id: number;
      test_type_id: number;
      version: number;
      archived: Flag;
      created_at: string;
      last_modified: string;
      chart_limits: Json<ChartLimit[]>;
      authorized_analysts: Json<AuthorizedAnalyst[]>;
      /** The latest version's. A batch keeps a copy of the one that it was run by. */
      definition: Json<MethodDefinition>;
    };
  }
}

export type MethodRow = Selectable<Tables["methods"]>;
