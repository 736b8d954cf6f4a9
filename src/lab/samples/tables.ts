import type { Generated, Selectable } from "kysely";
import type { ActorType } from "../../platform/actor.ts";
import type { Flag, Json } from "../../platform/database/json.ts";
import type { Packed, Unpacked } from "../../platform/database/packed.ts";
import type { Tables } from "../../platform/database/tables.ts";
import type { Check } from "../../rules/checks/checks.ts";
import type { Lift } from "../../rules/checks/facts.ts";
import type { JudgingSettings, Replicate, SampleContext } from "../../rules/results/context.ts";
import type { StoredFigures } from "../../rules/results/figures/stored.ts";
import type { LabData, Results, Status, Warning } from "../../rules/results/lab-data.ts";
import type { CustodyEvent } from "../../rules/samples/custody.ts";
import type { SampleFields, StatedField } from "../../rules/samples/fields.ts";
import type { OrderStatusId } from "../../rules/samples/order-statuses.ts";
import type { Release } from "../../rules/samples/release.ts";
import type { Progress, TestState } from "../../rules/samples/test-progress.ts";
import type { Attachment } from "../attachments/attachments.ts";
import type { Holds } from "./holds.ts";
import type { Approval, ReissueCause } from "./review-schemas.ts";
import type { StoredSnapshot } from "./snapshot.ts";
import type { LabDataSummary } from "./summary.ts";

interface BatchLink {
  id: number;
  method_id: number;
  joined_at: string;
  /** Goes up when the batch changes what it fills in on results. */
  edition: number;
}

/** A sample's field replicates, as they would be if those that were dropped still counted. */
export interface FormerLot {
  replicates: Replicate[];
  dropped: string[];
  /** The sample's published version at the time. */
  version?: number | null;
}

declare module "../../platform/database/tables.ts" {
  interface Tables {
    orders: {
      lab_id: number;
      id: string;
      seq: number;
      client_id: number;
      status_id: OrderStatusId;
      industry_id: number;
      sample_count: number;
      lims_id: string | null;
      created_at: string;
      verified_at: string | null;
      completed_at: string | null;
      last_modified: string;
      client_modified: string;
      status_message: string | null;
      comments: string | null;
      po_number: string | null;
      /** One of its client's further licenses. Null stands for the one in the client's profile. */
      license_id: number | null;
      /** For those of its samples that name none. */
      priority_id: number | null;
      /** A person's decision to keep its results from the client. Only `message` is for the client. */
      hold: Json<{ reason: string; message: string | null }> | null;
      paid: Flag;
      /** A reviewer has released it, so it no longer waits for payment. */
      released_unpaid: Flag;
      files: Json<Attachment[]>;
    };
    samples: {
      lab_id: number;
      id: string;
      /** The sample's place in its lab's order of arrival; lists and cursors go by it. */
      seq: number;
      order_id: string;
      /** Only a historic sample has one: its id in the system that published it. Its `seq` is negative. */
      former_id: string | null;
      client_id: number;
      order_status_id: OrderStatusId;
      regulator_sample_id: string | null;
      lims_id: string | null;
      batch_id: string | null;
      /** The lab's. One that the client asked for is only in `fields`. */
      due_date: string | null;
      /** The earliest due date of an unpublished test, or the sample's own. The `overdue` queue uses it. */
      next_due: string | null;
      /** The day that the lab took the sample in. For the date to show, use `dateReceived`. */
      verified_on: string | null;
      /** `dateReceived`, unless its order is canceled. */
      received_on: string | null;
      /** When every test had been published, or its order completed with some published. It is set once. */
      finished_at: string | null;
      /** Where it is kept, by its custody. */
      location: string | null;
      /** All of it was returned or disposed of, or its custody has passed to the record in its place. */
      gone: Flag;
      /** Since when the lab has only been keeping it. Null while there is work on it, and once it is gone. */
      retained_since: string | null;
      rejection: Json<{ reason: string; date: string }> | null;
      version: number;
      /**
       * Like `client_modified`, changes only with what the client can see, so that a draft leaves no trace.
       */
      client_version: number;
      created_at: string;
      last_modified: string;
      client_modified: string;
      revision_count: number;
      publication_count: number;
      draft_revision: number | null;
      draft_status: Status | null;
      draft_skip_coa: Flag;
      published_version: number | null;
      published_status: Status | null;
      /** Like the next four, a copy that lists filter on. This is the published version's `date_published`. */
      published_at: string | null;
      /** The date and the verdict of `last_released`, which the client has only while it is `released_version`. */
      released_at: string | null;
      released_status: Status | null;
      type_id: number | null;
      /** `dateReceived`, also of a canceled or historic sample. */
      received_day: string | null;
      queue: "to_receive" | "in_progress" | "awaiting_review" | null;
      failed: Flag;
      /** The sample that this one was logged again for. */
      in_place_of: string | null;
      /** The people who have edited it since its results came, or since it was last published. */
      editors: Json<string[]>;
      /** Of the latest revision's assays. One that lapses is removed. */
      approvals: Json<Approval[]>;
      judged_by: Json<JudgedBy> | null;
      needs_reissue: Flag;
      /** Why its published version no longer stands. */
      reissue_causes: Json<ReissueCause[]>;
      suspended: Flag;
      /** Null unless the published version is yet to be released. */
      holds: Json<Holds> | null;
      last_released: Release["last_released"];
      taken_back: Release["taken_back"];
      /** The version that its client may see: the last that was released, unless that was taken back. */
      released_version: number | null;
      /** Since the last publication: the edits that improved a verdict, and its lot before each drop of a replicate. */
      lifts: Json<((Lift & { inputs: VerdictInputs }) | FormerLot)[]>;
      /** It was last judged by an earlier release, and has not been settled since. */
      awaits_upgrade: Flag;
      retest_of: string | null;
      /** As they stood when the sample was ordered, like `test_type_ids`. */
      test_packages: Json<{ id: number; name: string }[]>;
      test_type_ids: Json<number[]>;
      /** Working days from receipt, by test type id. */
      turnaround_days: Json<Record<number, number>>;
      /** The lab's holidays that its tests' due dates skip, so that finished work keeps its dates. */
      holidays: Json<string[]>;
      /** The client's, by package id, for those that had a price. The surcharge comes on top. */
      prices: Json<Record<number, string>>;
      /** As it stood when it was chosen. */
      priority: Json<{ id: number; name: string; turnaround_days: number; surcharge_percent: string }> | null;
      progress: Json<Progress>;
      /** Test types that were taken off the order after their results came, since the last publication. */
      removed_tests: Json<number[]>;
      /** The fields that hold the client's words and not the lab's. */
      client_stated: Json<StatedField[]>;
      /** The analytical batches that it is in, in the order of joining. */
      batches: Json<BatchLink[]>;
      /** The other samples of its lot. Null unless it has or is a field replicate. */
      replicates: Json<Replicate[]> | null;
      search_text: string;
      client_search_text: string;
      files: Json<Attachment[]>;
      fields: Json<Partial<SampleFields>>;
    };
    /** What a search finds a sample by. See search/search-index.ts. */
    sample_search: { lab_id: number; seq: number; terms: string };
    /** One row for each ordered test of a sample that is neither rejected nor canceled. */
    sample_tests: {
      lab_id: number;
      /** The sample's. */
      seq: number;
      test_type_id: number;
      sample_id: string;
      client_id: number;
      state: TestState;
      /** Not published, and its order is still open. */
      backlog: Flag;
      received_on: string | null;
      due_date: string | null;
      first_published_at: string | null;
    };
    custody_entries: {
      id: Generated<number>;
      lab_id: number;
      sample_id: string;
      event: CustodyEvent;
      /** When it was recorded. */
      at: string;
      /** When it happened, if that was another time. For a receipt, only the day. */
      occurred_at: string | null;
      actor_type: ActorType;
      actor_name: string;
      /** Grams, as decimal text: what an aliquot took, and for other events what the sample weighed. */
      weight: string | null;
      temperature: string | null;
      location: string | null;
      condition: string | null;
      note: string | null;
    };
    revisions: {
      lab_id: number;
      sample_id: string;
      revision: number;
      /** Where results were judged again: the submitted revision that they came from. */
      origin: number | null;
      created_at: string;
      actor_type: ActorType;
      actor_id: string;
      actor_name: string;
      status: Status;
      skip_coa: Flag;
      warnings: Json<Warning[]>;
      /** The files that its results were read from. */
      source_id: number | null;
      /** Null on those of earlier releases that are neither the latest nor published. */
      judged_by: Json<JudgedBy> | null;
      /** Null on those of releases up to 0.17.0. Read it with `readFigures`. */
      figures: Packed<Json<StoredFigures>> | null;
      results: Packed<Json<Results>>;
      submitted: Packed<string>;
    };
    publications: {
      lab_id: number;
      sample_id: string;
      version: number;
      revision: number | null;
      status: Status | null;
      created_at: string;
      date_published: string;
      public_token: string;
      /** A copy of what the snapshot says, for lists. */
      preliminary: Flag;
      /** It follows another version, released or not, and does more than add assays to it. */
      amends: Flag;
      withdrawn_at: string | null;
      coa: "generated" | "uploaded" | null;
      coa_filename: string | null;
      /** Null until a generated certificate has been rendered. */
      coa_sha256: string | null;
      /** When a server should next try to render it. */
      coa_due_at: string | null;
      coa_attempts: number;
      coa_problems: Json<string[]>;
      withdrawal_reason: string | null;
      reason: string | null;
      /** The codes of the open checks that `override_reason` overrode. */
      overridden_checks: Json<string[]>;
      override_reason: string | null;
      /** The overridden checks that it states. A copy of the snapshot's, for lists. */
      departures: Json<Check[]>;
      /** Why a reviewer let it stand, although today's rules would not pass it. */
      let_stand_reason: string | null;
      summary: Json<LabDataSummary> | null;
      snapshot: StoredSnapshot;
      client_data: Packed<Json<LabData>> | null;
    };
  }
}

export type OrderRow = Selectable<Tables["orders"]>;
export type SampleRow = Selectable<Tables["samples"]>;
export type SampleKey = Pick<SampleRow, "lab_id" | "id">;
export type TestRow = Selectable<Tables["sample_tests"]>;
export type CustodyRow = Selectable<Tables["custody_entries"]>;
export type RevisionRow = Unpacked<Selectable<Tables["revisions"]>>;
export type PublicationRow = Unpacked<Selectable<Tables["publications"]>>;

export interface VerdictInputs extends SampleContext {
  /** They choose the limit sets. */
  packages: { id: number; name: string }[];
  /** Included because batches fill in values on the results. */
  batches?: BatchLink[];
}

/** What a revision was judged by. Of the inputs, release 0.16.0 left a record of the packages alone. */
export interface JudgedBy {
  inputs: Partial<VerdictInputs>;
  settings: JudgingSettings;
  /** Absent up to release 0.17.0. */
  edition?: number;
  /** The lab's at the time. Absent if some figures kept the LODs of earlier limit sets. */
  rules_version?: number | undefined;
}
