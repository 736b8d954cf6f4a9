import { requirePermission } from "../../platform/actor.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { Check } from "../../rules/checks/checks.ts";
import { endsWithOrder } from "../../rules/samples/preliminary.ts";
import type { Links } from "../attachments/links.ts";
import { summariesOfOrder } from "../samples/lists/sample-queries.ts";
import { moveOrder } from "../samples/orders/change-order.ts";
import { hasDraft } from "../samples/sample-rows.ts";
import type { OrderRow } from "../samples/tables.ts";
import { PublicationHeld, type SampleCheck } from "./hold.ts";
import { publishUnlessHeld } from "./publish.ts";
import type { Reasons } from "./publish-fields.ts";

/** Completes the order and publishes every sample's drafts, all or nothing. Preliminary versions become final. */
export async function completeOrder(
  change: Change,
  links: Links,
  id: string,
  message: string | null,
  reasons: Reasons = {},
): Promise<{ order: OrderRow; checks: SampleCheck[] }> {
  requirePermission(change.actor, "results.publish");
  const order = await moveOrder(change, id, "complete", message);
  const checks: SampleCheck[] = [];
  const holding: Check[] = [];
  const due = (await summariesOfOrder(change.db, change, id)).filter((sample) =>
    hasDraft(sample)
      ? sample.rejection === null
      : endsWithOrder({
          ...sample,
          preliminary: sample.preliminary === 1,
          needs_reissue: sample.needs_reissue === 1,
        }),
  );
  const amended = due.filter((sample) => hasDraft(sample) && sample.publication_count > 0);
  for (const sample of due) {
    // The reason for amending one sample does not belong on the certificate of another.
    const reason = amended.length === 0 || amended.includes(sample) ? reasons.reason : null;
    // It goes on after a hold, so that one refusal lists the checks of every sample.
    const outcome = await publishUnlessHeld(change, links, sample.id, { ...reasons, reason });
    if (outcome instanceof PublicationHeld) holding.push(...outcome.holding);
    checks.push(...outcome.checks.map((check) => ({ ...check, sample_id: sample.id })));
  }
  if (holding.length > 0) throw new PublicationHeld(checks, holding);
  return { order, checks };
}
