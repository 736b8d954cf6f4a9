import { Readable } from "node:stream";
import { invalidRequest } from "../../platform/api-error.ts";
import { zipped } from "../../platform/files/zip.ts";
import { recordId } from "../../platform/forms/text.ts";
import { downloadRoute, type Route } from "../../platform/http/route.ts";
import { archiveEntries } from "./archive.ts";
import { enclosuresOf } from "./enclosures.ts";
import { gather } from "./gather.ts";
import { tellStory } from "./story/story.ts";

/** Half of what a plain zip can hold, which leaves room for the files whose size is not known beforehand. */
const MOST = { gib: 2, files: 30_000 };

export const recordRoute: Route = downloadRoute({
  name: "exportSampleRecord",
  method: "GET",
  path: "/v0/labs/sample/{sample_id}/record.zip",
  tag: "History",
  summary: "Download a sample's whole record",
  description:
    "A PDF that tells it from order to filing, with its certificates, source files, attachments, revisions, audit entries and SHA-256 sums. A source file may hold other clients' results.",
  permission: "read",
  params: { sample_id: recordId },
  download: "application/zip",
  async handle({ db, caller, params, services: { certificates, files: store } }) {
    const gathered = await gather(db, caller, params.sample_id);
    const enclosures = await enclosuresOf(gathered, certificates);
    const bytes = enclosures.reduce((sum, { size = 0 }) => sum + size, 0);
    if (bytes > MOST.gib * 2 ** 30 || enclosures.length + 2 * gathered.revisions.length > MOST.files)
      throw invalidRequest(
        `A record holds at most ${MOST.gib} GiB in ${MOST.files} files. Download this sample's one by one.`,
      );
    const story = await tellStory(gathered, enclosures, {
      by: caller.actor.name,
      at: new Date().toISOString(),
    });
    const pdf = await certificates.typeset(story, caller.labId);
    const entries = archiveEntries({ gathered, pdf, enclosures, reader: caller.actor, store });
    return {
      filename: `record-${gathered.sample.id}.zip`,
      body: Readable.from(zipped(entries), { objectMode: false }),
    };
  },
});
