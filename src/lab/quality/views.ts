import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { missingControls } from "../../rules/qc/evaluate-batch.ts";
import { categoryOfTest } from "../../rules/qc/method.ts";
import { methods } from "../methods/analytical/methods.ts";
import { today } from "../samples/details/dates.ts";
import {
  batchEtag,
  batchName,
  controlsOf,
  isStarted,
  methodOf,
  unauthorizedIn,
  unbracketedOf,
} from "./batch-rows.ts";
import { uncoveredIn } from "./coverage.ts";
import { affectedByBatch } from "./inquiries/affected.ts";
import type { BatchSummary, BatchView } from "./schemas.ts";
import type { BatchRow, ControlRow, Decision } from "./tables.ts";
import { outOfDate } from "./used-equipment.ts";

const OF_CONTROL = [
  "id",
  "kind",
  "status",
  "label",
  "sample_id",
  "rerun_of",
  "reason",
  "exclusion",
  "units",
  "recorded_by",
  "created_at",
] as const;

type ControlHead = Pick<ControlRow, (typeof OF_CONTROL)[number]>;

/** For lists: without each control's results, which are most of a batch. */
export async function batchSummaries(
  db: Db,
  labId: number,
  batches: readonly BatchRow[],
): Promise<BatchSummary[]> {
  if (batches.length === 0) return [];
  const controls = await ofLab(db, labId)
    .selectFrom("controls")
    .select([...OF_CONTROL, "batch_id"])
    .where(
      "batch_id",
      "in",
      batches.map(({ id }) => id),
    )
    .orderBy("id")
    .execute();
  const summaries = batches.map(async (batch) => ({
    ...headOf(batch, await methodOf(db, batch)),
    qc: controls.filter(({ batch_id }) => batch_id === batch.id).map(controlHead),
  }));
  return Promise.all(summaries);
}

export async function batchView(db: Db, lab: LabRow, batch: BatchRow): Promise<BatchView> {
  const { version, ...method } = await methodOf(db, batch);
  const { missing, qualified } = fromJson(batch.evaluation);
  const head = headOf(batch, { name: method.name, version });
  const { authorized_analysts } = isStarted(batch) ? batch : await methods.get(db, lab.id, batch.method_id);
  return {
    ...head,
    qc: (await controlsOf(db, batch)).map((control) => ({
      ...controlHead(control),
      results: resultsOf(control),
    })),
    etag: batchEtag(batch),
    method,
    missing: isStarted(batch) ? missing : missingControls(method.rules, head.sample_ids.length, []),
    uncovered: (await uncoveredIn(db, batch)).map((gap) => ({
      ...gap,
      accepted: qualified.includes(gap.compound),
    })),
    unbracketed: unbracketedOf(batch).map(({ sample_id, fault, accepted }) => ({
      sample_id,
      message: `${sample_id} has ${fault}.`,
      accepted,
    })),
    out_of_date: outOfDate(batch, today({ lab })),
    analyst_not_authorized: unauthorizedIn({ ...batch, authorized_analysts }, today({ lab })),
    samples: await samplesOf(db, batch),
  };
}

function resultsOf(control: ControlRow): BatchView["qc"][number]["results"] {
  const readings = fromJson(control.results);
  return fromJson(control.outcomes).map(({ exact: _, ...outcome }, index) => ({
    ...readings[index],
    ...outcome,
  }));
}

function headOf(batch: BatchRow, method: { name: string; version: number }): Omit<BatchSummary, "qc"> {
  const { id, status, test_type_id, method_id, analyst, date_prepared, date_tested, notes, last_modified } =
    batch;
  const used = (wanted: string) =>
    fromJson(batch.equipment).flatMap(({ kind, ...item }) => (kind === wanted ? item : []));
  const decision = ({ reason, by, date }: Decision) => ({ reason, by, date });
  return {
    id,
    name: batchName(batch),
    status,
    started: isStarted(batch),
    test_type_id,
    method_id,
    method_name: method.name,
    method_version: method.version,
    sample_ids: fromJson(batch.sample_ids),
    analyst,
    instrument: used("instrument")[0] ?? null,
    balance: used("balance")[0] ?? null,
    lots: used("lot"),
    date_prepared,
    date_tested,
    notes,
    date_created: batch.created_at,
    last_modified,
    findings: fromJson(batch.evaluation).findings,
    acceptance: status === "accepted" && batch.acceptance ? decision(fromJson(batch.acceptance)) : null,
    invalidation: batch.invalidation && fromJson(batch.invalidation),
  };
}

function controlHead(control: ControlHead): BatchSummary["qc"][number] {
  const { id, kind, status, label, sample_id, rerun_of, reason, units, recorded_by, created_at } = control;
  return {
    id,
    kind,
    status,
    label,
    sample_id,
    rerun_of,
    reason,
    exclusion: control.exclusion && fromJson(control.exclusion),
    units,
    recorded_by,
    date_created: created_at,
  };
}

async function samplesOf(db: Db, batch: BatchRow): Promise<BatchView["samples"]> {
  const rows = await ofLab(db, batch.lab_id)
    .selectFrom("batch_samples")
    .innerJoin("samples", (join) =>
      join
        .onRef("samples.lab_id", "=", "batch_samples.lab_id")
        .onRef("samples.id", "=", "batch_samples.sample_id"),
    )
    .selectAll("samples")
    .select("readings")
    .where("batch_samples.batch_id", "=", batch.id)
    .execute();
  const order = fromJson(batch.sample_ids);
  const category = categoryOfTest(batch.test_type_id);
  const published = (await affectedByBatch(db, batch)).map(({ sample_id }) => sample_id);
  return rows
    .filter(({ id }) => order.includes(id))
    .sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id))
    .map((sample) => {
      const latest = fromJson(sample.batches).findLast(({ method_id }) => method_id === batch.method_id);
      return {
        id: sample.id,
        name: fromJson(sample.fields).name ?? null,
        results: fromJson(sample.readings).length,
        rerun_in: latest && latest.id !== batch.id ? latest.id : null,
        published: published.includes(sample.id),
        draft_status: sample.draft_status,
        approved: fromJson(sample.approvals).some((approval) => approval.category === category),
      };
    });
}
