import { z } from "zod";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Change, LabEvent } from "../../platform/writer/change.ts";
import { HOLD_CODES } from "../../rules/samples/release.ts";

export const releaseSchema = z
  .object({
    state: z.enum(["released", "held"]),
    reasons: z.array(z.object({ code: z.enum(HOLD_CODES), message: z.string() })),
  })
  .meta({
    id: "Release",
    description: "Whether the published version has gone to the client, and if not, why",
  });

export interface Holds extends Pick<z.output<typeof releaseSchema>, "reasons"> {
  /** All that the client is told of them. */
  message: string | null;
  /** A reviewer has let this version go before the state has it. */
  before_filing?: true | undefined;
}

/** Has these samples settled if they are held, since what holds them may have changed. */
export async function touchHeld(
  change: Change,
  which: { id?: string; order_id?: string; client_id?: number },
): Promise<void> {
  const held = await ofLab(change.db, change.labId)
    .selectFrom("samples")
    .select("id")
    .where("holds", "is not", null)
    .where((eb) => eb.and(which))
    .orderBy("seq")
    .execute();
  for (const { id } of held) change.touch(id);
}

export async function followHoldRules(change: Change, events: readonly LabEvent[]): Promise<void> {
  for (const event of events) if (event.type === "lab.hold_rules_changed") await touchHeld(change, event.of);
}
