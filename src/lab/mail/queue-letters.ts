import { fromJson, toFlag } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Change, LabEvent } from "../../platform/writer/change.ts";
import { NOTICE_EVENTS } from "../../rules/event-types.ts";
import { type ClientEvent, clientEvents } from "../outbox/client-events.ts";
import { destinationOf, enqueue } from "../outbox/queue/queue.ts";
import type { DeliveryRow } from "../outbox/tables.ts";
import { contactsOf } from "./contacts.ts";
import type { EarlierNotice } from "./earlier-notices.ts";
import { noticesOf, takeBack, toldOfRejection, toldOfSuspension } from "./earlier-notices.ts";
import { isOfRejection, isOfSuspension, type Letter, letterOf, type News, type Notice } from "./letter.ts";
import type { ContactRow } from "./tables.ts";

/** A notice waits this long for more news of its order, so that a bulk action sends one message. */
const GATHER_MS = 3000;

/** News of a suspension waits this long, so that a typo which is put back mails nobody. */
const SUSPENSION_WAIT_MS = 5 * 60_000;

/** News that has not gone out yet is taken back when this follows it. */
const UNDONE_BY: Partial<Record<News["type"], News["type"]>> = {
  "sample.published": "sample.suspended",
  "sample.suspended": "sample.reinstated",
  "sample.reinstated": "sample.suspended",
  "sample.rejected": "sample.restored",
  "sample.restored": "sample.rejected",
};

type SampleEvent = Extract<ClientEvent, { type: News["type"] }>;

/** Subscribed only while mail is on, so that turning it on later sends nothing old. */
export async function queueLetters(change: Change, events: readonly LabEvent[]): Promise<void> {
  const byOrder = new Map<string, { clientId: number; news: News[] }>();
  for (const event of events)
    if (event.type === "person.link_to_mail") await queueLetter(change, linkLetter(event));
  for (const event of clientEvents(events).filter(isNews)) {
    const order = byOrder.get(event.data.order_id) ?? { clientId: event.clientId, news: [] };
    order.news.push(newsOf(event));
    byOrder.set(event.data.order_id, order);
  }

  for (const [order_id, { clientId, news }] of byOrder) {
    const contacts = await contactsOf(change.db, change.labId, clientId);
    const needsPast = contacts.length > 0 && news.some((item) => isFollowedUp(item) || versionEndedBy(item));
    const past = needsPast ? await noticesOf(change, order_id) : [];
    for (const contact of contacts) {
      const own = past.filter(({ notice }) => notice.contact_id === contact.id);
      await tell(change, contact, order_id, news, own);
    }
  }
}

async function tell(
  change: Change,
  { id, name, email, events }: ContactRow,
  order_id: string,
  news: readonly News[],
  past: readonly EarlierNotice[],
): Promise<void> {
  const chosen: readonly string[] = fromJson(events);
  const unsent = await takeBack(change, past, ({ type, sample_id }) =>
    news.some((item) => item.sample_id === sample_id && item.type === UNDONE_BY[type]),
  );
  const wanted = news.filter((item) => {
    if (item.type === "sample.restored") return toldOfRejection(past, item.sample_id);
    if (item.type === "sample.suspended")
      return chosen.includes("sample.published") || chosen.includes("sample.withdrawn");
    // Whoever was told of a suspension is told how it ended.
    const version = versionEndedBy(item);
    return chosen.includes(item.type) || (version > 0 && toldOfSuspension(past, item.sample_id, version));
  });

  const notice = { type: "notice", to: { name, address: email }, contact_id: id, order_id } as const;
  await queueNotice(change, { ...notice, news: wanted.filter((item) => !mayBeUndone(item)) }, 0);
  // A publication that has not been told yet waits too, since it is news again if the typo is put back.
  const waiting = [...unsent.filter((item) => !isFollowedUp(item)), ...wanted.filter(mayBeUndone)];
  await queueNotice(change, { ...notice, news: waiting }, SUSPENSION_WAIT_MS);
}

/** A version that a held amendment has replaced never stands again, so that news does not wait. */
function mayBeUndone(item: News): boolean {
  return item.type === "sample.suspended" ? !item.amends : item.type === "sample.reinstated";
}

/** The version whose suspension this would end, or 0. */
function versionEndedBy(item: News): number {
  if (item.type === "sample.published") return item.follows ?? 0;
  return item.type === "sample.withdrawn" || item.type === "sample.reinstated" ? item.version : 0;
}

/** Its notice is kept, since that says who is to be told when a suspension or a rejection ends, however late. */
function isFollowedUp(item: { type: string }): boolean {
  return isOfSuspension(item) || isOfRejection(item);
}

export function queueLetter(change: Change, letter: Letter, due_at = change.now): Promise<DeliveryRow> {
  return enqueue(change, {
    channel: "email",
    to: change.labId,
    type: letter.type,
    order_id: letter.type === "notice" ? letter.order_id : null,
    body: JSON.stringify(letter),
    due_at,
    kept: letter.type === "notice" && letter.news.some(isFollowedUp),
  });
}

/** Adds the news to the contact's notice about this order, if one is due just before it that no server has tried. */
async function queueNotice(change: Change, notice: Notice, waitMs: number): Promise<void> {
  if (notice.news.length === 0) return;
  const after = (ms: number) => new Date(Date.parse(change.now) + ms).toISOString();
  const due_at = after(waitMs + GATHER_MS);
  const deliveries = ofLab(change.db, change.labId);
  const untried = await deliveries
    .selectFrom("deliveries")
    .select(["id", "body"])
    .where("destination", "=", destinationOf("email", change.labId))
    .where("due_at", ">", after(waitMs))
    .where("due_at", "<=", due_at)
    .where((eb) => eb.and({ order_id: notice.order_id, attempt_count: 0 }))
    .execute();
  for (const delivery of untried) {
    const earlier = letterOf(delivery);
    if (earlier.type !== "notice" || earlier.contact_id !== notice.contact_id) continue;
    const news = [...earlier.news, ...notice.news];
    const { numUpdatedRows } = await deliveries
      .updateTable("deliveries")
      .set({ body: JSON.stringify({ ...notice, news }), due_at, kept: toFlag(news.some(isFollowedUp)) })
      .where((eb) => eb.and({ id: delivery.id, attempt_count: 0 }))
      .executeTakeFirstOrThrow();
    if (Number(numUpdatedRows) > 0) return;
  }
  await queueLetter(change, notice, due_at);
}

function isNews(event: ClientEvent): event is SampleEvent {
  return isFollowedUp(event) || NOTICE_EVENTS.some((type) => type === event.type);
}

function newsOf(event: SampleEvent): News {
  const { sample_id } = event.data;
  return event.type === "sample.received" ||
    event.type === "sample.rejected" ||
    event.type === "sample.restored"
    ? { type: event.type, sample_id }
    : {
        type: event.type,
        sample_id,
        version: event.data.version,
        follows: event.follows,
        amends: event.amends,
      };
}

function linkLetter({
  person,
  sealedUrl,
  expires,
}: Extract<LabEvent, { type: "person.link_to_mail" }>): Letter {
  return {
    type: person.password_hash === null ? "invitation" : "password_reset",
    to: { name: person.name, address: person.email },
    person_id: person.id,
    sealed_url: sealedUrl,
    expires,
  };
}
