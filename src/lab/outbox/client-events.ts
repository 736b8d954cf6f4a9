import type { LabEvent } from "../../platform/writer/change.ts";

type ReleaseNews = Extract<LabEvent, { type: "sample.release_changed" }>["news"];

export type ClientEvent = Extract<LabEvent, { clientId: number }> | ReleaseNews;

/** The events as clients get them: those that name a client, and of versions only what was released or taken back. */
export function clientEvents(events: readonly LabEvent[]): ClientEvent[] {
  return events.flatMap((event): ClientEvent | [] => {
    if (event.type === "sample.release_changed") return event.news;
    return "clientId" in event ? event : [];
  });
}
