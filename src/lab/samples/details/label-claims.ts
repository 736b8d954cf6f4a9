import { z } from "zod";
import type { Db } from "../../../platform/database/database.ts";
import { aboutEntry } from "../../../platform/forms/json-list.ts";
import { quantity } from "../../../platform/forms/scalars.ts";
import { shortText } from "../../../platform/forms/text.ts";
import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import type { LabelClaim } from "../../../rules/results/context.ts";
import { quote } from "../../../rules/results/remarks.ts";
import { aboveZero, unitName } from "../../methods/analytical/schemas.ts";
import { readCatalog } from "../../reference/live-catalog.ts";

export const MAX_CLAIMS = 50;

export const labelClaimSchema = z
  .strictObject({
    name: shortText.describe("A compound or a total"),
    value: aboveZero,
    units: unitName,
    tolerance: quantity.describe("In percent of the claim. Without it the claim gives no verdict").optional(),
  })
  .meta({ id: "LabelClaim" });

/** What is wrong with these claims, if anything. */
export async function claimFaults(
  db: Db,
  labId: number,
  claims: readonly LabelClaim[] | null | undefined,
): Promise<string[] | null> {
  if (!claims?.length) return null;
  const catalog = await readCatalog(db, labId);
  const compounds = claims.map(({ name }) => catalog.find(name));
  const faults = claims.flatMap(({ name, units }, index) => {
    const compound = compounds[index];
    if (!compound)
      return aboutEntry(
        index,
        "name",
        `${quote(name)} is no compound. Choose a name from the list of compounds.`,
      );
    if (compounds.indexOf(compound) < index)
      return aboutEntry(index, "name", `${compound.displayName} is listed twice.`);
    const allowed = CATEGORIES[compound.category].units;
    return allowed.includes(units) ? [] : aboutEntry(index, "units", `Use one of: ${allowed.join(", ")}.`);
  });
  return faults.length > 0 ? faults : null;
}
