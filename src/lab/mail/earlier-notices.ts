import { wholeLab } from "../../platform/actor.ts";
import { ofLab, ownedBy } from "../../platform/database/scoped.ts";
import type { Change } from "../../platform/writer/change.ts";
import { ended } from "../outbox/queue/queue.ts";
import { isOfRejection, isOfSuspension, letterOf, type News, type Notice, OUT_OF_DATE } from "./letter.ts";

export interface EarlierNotice {
  id: number;
  attempt_count: number;
  notice: Notice;
  /** A mail server has taken it, or may have. */
  isOut: boolean;
}

/** An order's notices, oldest first. */
export async function noticesOf({ db, labId }: Change, order_id: string): Promise<EarlierNotice[]> {
  const rows = await ownedBy(db, wholeLab(labId))
    .selectFrom("deliveries")
    .leftJoin("delivery_attempts as taken", (join) =>
      join.onRef("taken.delivery_id", "=", "deliveries.id").on("taken.outcome", "<>", "failed"),
    )
    .select(["deliveries.id", "attempt_count", "body", "taken.outcome"])
    .where((eb) => eb.and({ channel: "email", order_id }))
    .where((eb) => eb("state", "<>", "canceled").or("taken.outcome", "is not", null))
    .orderBy("deliveries.id")
    .execute();
  return rows.flatMap(({ id, attempt_count, body, outcome }) => {
    const notice = letterOf({ body });
    return notice.type === "notice" ? { id, attempt_count, notice, isOut: outcome !== null } : [];
  });
}

/** Whether the last that these notices have told of this version is that it is suspended. */
export function toldOfSuspension(
  notices: readonly EarlierNotice[],
  sampleId: string,
  version: number,
): boolean {
  const last = toldOf(notices, sampleId).findLast(
    (item) => isOfSuspension(item) && "version" in item && item.version === version,
  );
  return last?.type === "sample.suspended";
}

export function toldOfRejection(notices: readonly EarlierNotice[], sampleId: string): boolean {
  return toldOf(notices, sampleId).findLast(isOfRejection)?.type === "sample.rejected";
}

function toldOf(notices: readonly EarlierNotice[], sampleId: string): News[] {
  return notices
    .flatMap(({ notice, isOut }) => (isOut ? notice.news : []))
    .filter((item) => item.sample_id === sampleId);
}

/** Takes news out of the notices that have not gone out, and cancels any that is left empty. Gives what it took. */
export async function takeBack(
  { db, labId }: Change,
  notices: readonly EarlierNotice[],
  isTaken: (item: News) => boolean,
): Promise<News[]> {
  const taken: News[] = [];
  for (const earlier of notices) {
    const { id, attempt_count, notice, isOut } = earlier;
    if (isOut || !notice.news.some(isTaken)) continue;
    const news = notice.news.filter((item) => !isTaken(item));
    const { numUpdatedRows } = await ofLab(db, labId)
      .updateTable("deliveries")
      .set(news.length > 0 ? { body: JSON.stringify({ ...notice, news }) } : ended("canceled", OUT_OF_DATE))
      .where((eb) => eb.and({ id, attempt_count }))
      .executeTakeFirstOrThrow();
    // A server has begun to send it meanwhile.
    if (Number(numUpdatedRows) === 0) earlier.isOut = true;
    else taken.push(...notice.news.filter(isTaken));
  }
  return taken;
}
