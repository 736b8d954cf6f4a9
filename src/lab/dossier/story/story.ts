import { fromJson } from "../../../platform/database/json.ts";
import { STATUS_WORDS } from "../../../rules/results/statuses.ts";
import { labProfile } from "../../accounts/profile.ts";
import { headOf } from "../../audit/trail.ts";
import { timeIn } from "../../certificates/document/wording.ts";
import type { Dossier, Table } from "../../certificates/pdf/render-job.ts";
import { readCatalog } from "../../reference/live-catalog.ts";
import type { Enclosure } from "../enclosures.ts";
import { type Gathered, MOST_TOLD } from "../gather.ts";
import { analysisTables } from "./analysis.ts";
import { custodyTables, orderTables } from "./arrival.ts";
import { eventsIn } from "./events.ts";
import { issuedTables, revisionTables } from "./revisions.ts";
import { facts, joined, table } from "./tables.ts";

const NOTICE =
  "For the lab and its assessors. Do not send it to a client: it holds drafts and private files, and a source file or a batch's controls may hold other clients' results.";

/** The sample's life in the order that it was lived. */
export async function tellStory(
  gathered: Gathered,
  enclosures: readonly Enclosure[],
  made: { by: string; at: string },
): Promise<Dossier> {
  const { lab, zone, sample, events } = gathered;
  const sections = {
    Order: await orderTables(gathered),
    ...(await (sample.former_id === null ? workInAssay(gathered) : workElsewhere(gathered))),
    "Files in this archive": contents(gathered, enclosures),
  };
  return {
    title: `Record of sample ${sample.id}`,
    subtitle: joined(
      " · ",
      fromJson(sample.fields).name,
      labProfile(lab).name,
      `Made ${timeIn(zone, made.at)} for ${made.by}`,
    ),
    notice: joined(
      "\n",
      NOTICE,
      events.length === MOST_TOLD &&
        `Only the newest ${MOST_TOLD} events are told here. audit.csv has them all.`,
    ),
    sections: Object.entries(sections).map(([title, tables]) => ({ title, tables })),
  };
}

async function workInAssay(gathered: Gathered): Promise<Record<string, Table[]>> {
  const catalog = await readCatalog(gathered.db, gathered.lab.id);
  return {
    Custody: await custodyTables(gathered),
    "Preparation, analysis and controls": await analysisTables(gathered, catalog),
    Revisions: await revisionTables(gathered),
    Approvals: eventsIn(gathered, "approvals", null),
    Overrides: eventsIn(gathered, "overrides", null),
    Versions: [...eventsIn(gathered, "versions", null), ...standing(gathered)],
    Filing: eventsIn(gathered, "filing", null),
  };
}

/** Empty sections would say that there was no custody or approval, where Assay only does not know of them. */
async function workElsewhere(gathered: Gathered): Promise<Record<string, Table[]>> {
  return {
    "As a former system issued it": await issuedTables(gathered),
    "Since it was moved in": [...eventsIn(gathered, "versions", null), ...standing(gathered)],
  };
}

function standing({ sample }: Gathered): Table[] {
  const { published_version: version, published_status: status, draft_revision: draft, holds } = sample;
  const messages = (causes: { message: string }[]) => joined("\n", ...causes.map(({ message }) => message));
  return facts("As it stands", [
    [
      "Published",
      version === null
        ? "No current version"
        : joined(", ", `Version ${version}`, status && STATUS_WORDS[status]),
    ],
    [sample.suspended ? "Suspended" : "Needs a reissue", messages(fromJson(sample.reissue_causes))],
    ["Held from the client", holds && messages(fromJson(holds).reasons)],
    ["Draft", draft && `Revision ${draft}`],
  ]);
}

function contents({ lab, revisions }: Gathered, enclosures: readonly Enclosure[]): Table[] {
  return table(null, { File: 1, "What it is": 1 }, [
    ...enclosures.map(({ path, about }) => [path, about]),
    ...(revisions.length > 0
      ? [["revisions/", "Each revision as it was submitted, and as it was judged"]]
      : []),
    [
      "audit.csv",
      `The audit entries of the sample, its order, its batches and its imports, up to the head ${headOf(lab)}`,
    ],
    ["SHA256SUMS", "The SHA-256 of every other file. If one could not be read, MISSING.txt names it"],
  ]);
}
