import type { AssayCategory } from "../../catalog/category-names.ts";
import type { EvaluationContext, LabelClaim } from "../context.ts";
import { convert } from "../convert.ts";
import { decimal } from "../fraction.ts";
import type { Entry } from "../reading/read-entry.ts";
import { type Scale, whyNotConverted } from "../reading/scale.ts";
import { toEcho } from "../rounding.ts";

/** What the sample's label says of one category, by each compound's canonical name. */
export function claimsFor(
  category: AssayCategory,
  { labelClaims = [], catalog }: Pick<EvaluationContext, "labelClaims" | "catalog">,
): Map<string, LabelClaim> {
  return new Map(
    labelClaims.flatMap((claim) => {
      const compound = catalog.find(claim.name);
      return compound?.category === category ? [[compound.name, claim]] : [];
    }),
  );
}

/** Fills in the claim and the tolerance that an entry leaves out. */
export function fillClaim(entry: Entry, { value, units, tolerance }: LabelClaim, scale: Scale): void {
  const { figures, sent } = entry;
  if (!figures.label_claim) {
    const claimed = convert(decimal(value), units, scale.report.units, scale.factors);
    if (!claimed) {
      if (tolerance ?? figures.label_tolerance)
        entry.unusableLimit ??= `its label claim is in ${units}, ${whyNotConverted(units, scale)}`;
      return;
    }
    figures.label_claim = claimed;
    sent.label_claim = units === scale.report.units ? value : toEcho(claimed);
    if (units !== scale.report.units) entry.claim = { value, units };
  }
  if (figures.label_tolerance || tolerance === undefined) return;
  figures.label_tolerance = decimal(tolerance);
  sent.label_tolerance = tolerance;
}
