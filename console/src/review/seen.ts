import { AssayError, type Sample } from "../api/client.ts";
import { refresh } from "../api/queries.ts";

/** The sample as the reviewer sees it, and the ETag to send as `If-Match`. */
export interface Seen {
  sample: Sample;
  etag?: string | undefined;
}

/** Props for each part of the review page that can change the sample. */
export interface Reviewing {
  seen: Seen;
  isOutdated: boolean;
  /** While true, the page does not mistake its own change for a colleague's. */
  onDeciding(isDeciding: boolean): void;
  onDecided(seen: Seen): void;
}

export async function unlessChanged(write: Promise<Seen>): Promise<Seen> {
  try {
    return await write;
  } catch (error) {
    if (!(error instanceof AssayError) || error.status !== 412) throw error;
    await refresh();
    throw new Error(
      "Nothing was done: the sample has changed since you looked at it. Cancel, and review the latest.",
    );
  }
}

/** What a publication did, for its toast. */
export function publishedText(before: Seen["sample"], after: Seen["sample"]): string {
  const version = after.lab_data?.version;
  if (after.date_published === before.date_published && version === before.lab_data?.version)
    return "Nothing on the certificate has changed, so no new version was issued";
  return version ? `Published version ${version}` : "Published";
}
