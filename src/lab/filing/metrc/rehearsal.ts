import type { z } from "zod";
import type { Db } from "../../../platform/database/database.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Services } from "../../../platform/services.ts";
import { isSameId, type Metrc } from "./api/client.ts";
import { MetrcError } from "./api/transport.ts";
import { connect } from "./connection.ts";
import type { rehearsalSchema } from "./schemas.ts";

type Rehearsal = z.output<typeof rehearsalSchema>;
type Check = Rehearsal["checks"][number];

const DAY_MS = 24 * 60 * 60_000;
/** How many manifests or tags are tried, since Metrc may refuse any one of them for a reason of its own. */
const TRIES = 5;

const TRANSFERS = "The user needs the permissions for transfers in Metrc, and so does the vendor key.";
const PACKAGES = "The user needs the permission View Packages in Metrc, and so does the vendor key.";

/** Each read that Assay makes, and what to do when Metrc denies it. */
const READS = {
  "Test batches": "Ask Metrc to open the lab test routes to the vendor key.",
  "Incoming transfers": TRANSFERS,
  "A manifest's packages": `${TRANSFERS} Some states deny this to every receiver: filing then works, and orders are entered by hand.`,
  "A package's required tests": TRANSFERS,
  "A package by its tag": PACKAGES,
  "A package's results": PACKAGES,
};

/** Makes each read that manifests and filing need, and changes nothing in Metrc. */
export async function rehearse(services: Services, labId: number): Promise<Rehearsal> {
  try {
    const metrc = await connect(services, labId);
    const facility = await ownFacility(metrc);
    const checks = await tryReads(services.database.read, labId, metrc);
    const named = (outcome: Check["outcome"]) => checks.filter((check) => check.outcome === outcome);
    const faults = named("failed").map(({ name, message }) => `${name}: ${message}`);
    if (faults.length > 0) return { ok: false, message: faults.join(" "), checks };
    const rest =
      named("untried").length > 0
        ? "Some reads could not be tried: test again once the lab has accepted a package in Metrc."
        : "Every read works.";
    const writes = "Recording cannot be tried, and needs the permission Manage Packages Inventory.";
    const message = `Connected to ${facility} under license ${metrc.licenseNumber}. ${rest} ${writes}`;
    return { ok: true, message, checks };
  } catch (error) {
    if (!(error instanceof MetrcError)) throw error;
    return { ok: false, message: error.message, checks: [] };
  }
}

async function ownFacility({ facilities, licenseNumber }: Metrc): Promise<string> {
  const own = (await facilities()).find(({ License }) => isSameId(License.Number, licenseNumber));
  if (!own) throw new MetrcError("denied", `The keys work, but not for the license ${licenseNumber}.`);
  if (!own.FacilityType?.CanTestPackages)
    throw new MetrcError("denied", `Metrc does not let license ${licenseNumber} record test results.`);
  return own.Name ?? "Metrc";
}

async function tryReads(db: Db, labId: number, metrc: Metrc): Promise<Check[]> {
  const checks = new Map<string, Check>(
    Object.keys(READS).map((name) => [name, { name, outcome: "untried", message: null }]),
  );

  /** Gives every answer. One is enough to show that the read works. */
  async function tryRead<Subject, Answer>(
    name: keyof typeof READS,
    subjects: readonly Subject[],
    read: (subject: Subject) => Promise<Answer>,
    unanswered: Check["outcome"] = "failed",
  ): Promise<Answer[]> {
    const answers: Answer[] = [];
    for (const subject of [...new Set(subjects)].slice(0, TRIES)) {
      try {
        answers.push(await read(subject));
      } catch (error) {
        if (!(error instanceof MetrcError) || error.kind === "busy") throw error;
        const message = error.kind === "denied" ? `Metrc denied access. ${READS[name]}` : error.message;
        checks.set(name, { name, outcome: unanswered, message });
      }
    }
    if (answers.length > 0) checks.set(name, { name, outcome: "ok", message: null });
    return answers;
  }

  const known = await knownSubjects(db, labId, metrc.baseUrl);
  await tryRead("Test batches", [null], metrc.testBatches);
  const transfers = await tryRead("Incoming transfers", [Date.now()], (now) =>
    metrc.incoming(now - DAY_MS + 60_000, now + 60_000),
  );
  const deliveries = transfers.flat().flatMap(({ IsVoided, DeliveryId }) => (IsVoided ? [] : DeliveryId));
  const items = (
    await tryRead("A manifest's packages", [...deliveries, ...known.deliveries], metrc.packagesOf)
  ).flat();
  await tryRead("A package's required tests", items, ({ PackageId }) => metrc.requiredBatches(PackageId));

  const accepted = items.filter(({ ShipmentPackageState }) => ShipmentPackageState === "Accepted");
  const tags = [...accepted.map(({ PackageLabel }) => PackageLabel), ...known.tags];
  // Metrc also denies a tag that is not yet the lab's, so only an accepted package can prove a fault.
  const unanswered = accepted.length > 0 ? "failed" : "untried";
  const ids = await tryRead("A package by its tag", tags, metrc.packageIdOf, unanswered);
  await tryRead("A package's results", ids, metrc.resultsOf);
  return [...checks.values()];
}

/** The lab's latest manifests and tags. */
async function knownSubjects(db: Db, labId: number, baseUrl: string) {
  const manifests = await ofLab(db, labId)
    .selectFrom("metrc_manifests")
    .select("delivery_id")
    .where((eb) => eb.and({ base_url: baseUrl, voided: 0 }))
    .orderBy("id", "desc")
    .limit(TRIES)
    .execute();
  const samples = await ofLab(db, labId)
    .selectFrom("samples")
    .select("regulator_sample_id")
    .where("regulator_sample_id", "is not", null)
    .orderBy("id", "desc")
    .limit(TRIES)
    .execute();
  return {
    deliveries: manifests.map(({ delivery_id }) => delivery_id),
    tags: samples.flatMap(({ regulator_sample_id }) => regulator_sample_id ?? []),
  };
}
