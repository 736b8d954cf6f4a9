import type { Generated } from "kysely";
import type { Json } from "../../platform/database/json.ts";
import type { AssayCategory } from "../../rules/catalog/category-names.ts";
import type { Compound, SumPart } from "../../rules/catalog/compound.ts";

declare module "../../platform/database/tables.ts" {
  interface Tables {
    added_compounds: { id: Generated<number>; name: string; created_at: string; definition: Json<Compound> };
    sums: {
      id: Generated<number>;
      lab_id: number;
      name: string;
      display_name: string;
      category: AssayCategory;
      parts: Json<SumPart[]>;
    };
  }
}
