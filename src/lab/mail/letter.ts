import type { DeliveryRow } from "../outbox/tables.ts";

/** One thing that happened to a sample. */
export type News = { sample_id: string } & (
  | { type: "sample.received" }
  | { type: "sample.rejected" }
  | { type: "sample.restored" }
  | {
      type: "sample.published" | "sample.withdrawn" | "sample.suspended" | "sample.reinstated";
      version: number;
      /** The version that the client had before, or 0. Like `amends`, absent from letters of earlier releases. */
      follows?: number;
      amends?: boolean;
    }
);

export const LETTER_TYPES = ["notice", "invitation", "password_reset", "backups", "test"] as const;

/**
 * What the outbox stores for an email. The text is composed at send time, from the records as they are then.
 */
export type Letter = {
  /** Once it has been tried, where the last attempt went. */
  to: { name: string; address: string };
  /** Of the last attempt, where that differed from the one that the news gives. */
  subject?: string;
} & (
  | { type: "notice"; contact_id: number; order_id: string; news: News[] }
  | { type: "invitation" | "password_reset"; person_id: number; sealed_url: string; expires: string }
  | { type: "backups"; lines: string[] }
  | { type: "test" }
);

export const OUT_OF_DATE = "It was out of date before it could be sent.";

export type Notice = Extract<Letter, { type: "notice" }>;
export type LinkLetter = Extract<Letter, { person_id: number }>;

/** Most serious first. This orders a notice's sections, and the first section gives its subject. */
export const HEADINGS = {
  suspended: "Certificates suspended",
  withdrawn: "Results withdrawn",
  rejected: "Samples rejected",
  amended: "Results amended",
  reinstated: "Certificates that stand again",
  published: "Results ready",
  restored: "Samples no longer rejected",
  received: "Samples received",
};

/** Whether it tells of a suspension, or of the end of one. */
export function isOfSuspension({ type }: { type: string }): boolean {
  return type === "sample.suspended" || type === "sample.reinstated";
}

export function isOfRejection({ type }: { type: string }): boolean {
  return type === "sample.rejected" || type === "sample.restored";
}

export function letterOf({ body }: Pick<DeliveryRow, "body">): Letter {
  return JSON.parse(body);
}

export function headingOf(news: News): string {
  if (news.type === "sample.published")
    return (news.amends ?? news.version > 1) ? HEADINGS.amended : HEADINGS.published;
  if (news.type === "sample.withdrawn") return HEADINGS.withdrawn;
  if (news.type === "sample.suspended") return HEADINGS.suspended;
  if (news.type === "sample.reinstated") return HEADINGS.reinstated;
  if (news.type === "sample.restored") return HEADINGS.restored;
  return news.type === "sample.rejected" ? HEADINGS.rejected : HEADINGS.received;
}

export function subjectOf(letter: Letter): string {
  switch (letter.type) {
    case "notice": {
      const headings = new Set(letter.news.map(headingOf));
      return `${Object.values(HEADINGS).find((heading) => headings.has(heading))}: order ${letter.order_id}`;
    }
    case "invitation":
      return "Your invitation";
    case "password_reset":
      return "Choose a new password";
    case "backups":
      return "Backups need attention";
    case "test":
      return "Test message";
  }
}
