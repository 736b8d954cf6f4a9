import type { Audience } from "./access/permissions.ts";

export const REPORT_READY = "regulator_report.ready";
export const TEST_MESSAGE = "webhook.test";

const SHARED = [
  "order.created",
  "order.status_changed",
  "order.corrected",
  "sample.added",
  "sample.received",
  "sample.rejected",
  "sample.restored",
  "sample.corrected",
  "sample.published",
  "sample.withdrawn",
  "sample.suspended",
  "sample.reinstated",
] as const;

/** What each kind of organization may subscribe to. */
export const EVENT_TYPES = {
  lab: [...SHARED, REPORT_READY],
  client: SHARED,
} as const satisfies Record<Audience, readonly string[]>;

/** What a client's contact may be told of by email. */
export const NOTICE_EVENTS = [
  "sample.received",
  "sample.rejected",
  "sample.published",
  "sample.withdrawn",
] as const;

export const MESSAGE_TYPES = [...EVENT_TYPES.lab, TEST_MESSAGE] as const;

export type EventType = (typeof EVENT_TYPES.lab)[number];
export type MessageType = (typeof MESSAGE_TYPES)[number];
export type NoticeEvent = (typeof NOTICE_EVENTS)[number];
