import { fromJson, type Json } from "../../platform/database/json.ts";
import type { AssayCategory, CategoryName } from "../../rules/catalog/category-names.ts";
import type { Check } from "../../rules/checks/checks.ts";
import type { RunOutcome } from "../../rules/qc/judge-reading.ts";
import type { BatchStatus, ControlKind } from "../../rules/qc/kinds.ts";
import type { Status } from "../../rules/results/lab-data.ts";
import type { CustomField } from "../../rules/samples/custom-fields.ts";
import type { Purpose } from "../../rules/samples/fields.ts";

export interface FrozenFile {
  filename: string;
  sha256: string;
  content_type: string;
}

export function frozenFile({ filename, sha256, content_type }: FrozenFile): FrozenFile {
  return { filename, sha256, content_type };
}

interface FrozenApproval {
  category: AssayCategory;
  name: string;
  date: string;
  meaning: string;
  signature: FrozenFile | null;
}

export interface FrozenOrganization {
  name: string;
  email: string | null;
  phone: string | null;
  url: string | null;
  license_number: string | null;
  address_line_1: string | null;
  address_line_2: string | null;
  city: string | null;
  state: string | null;
  zipcode: string | null;
}

export interface FrozenLab extends FrozenOrganization {
  time_zone: string;
  regulator: string | null;
  accreditation: string | null;
  disclaimer: string | null;
  /** `#rrggbb` */
  accent_color: string | null;
}

/** The sample's fields that its client may see, under their API names. */
export interface FrozenSample {
  id: string;
  order_id: string;
  name: string;
  regulator_sample_id: string | null;
  category_name: string | null;
  type_name: string | null;
  production_method_name: string | null;
  classification_name: string | null;
  /** Only of a historic sample. */
  former_id?: string;
  /** The client's further license that its order names, so that naming another leaves a certificate outdated. */
  license_id?: number;
  /** Absent for compliance. */
  purpose?: Purpose;
  retest_of?: string;
  /** The verdict and the time of the first sample's certificate, if one stands. */
  retest_of_status?: Status | null;
  retest_of_published?: string;
  /** In place of `notes` and `report_heading` where the client wrote them. */
  client_notes?: string;
  client_report_heading?: string;
  [field: string]: string | number | boolean | null | undefined;
}

/** An analytical batch's controls, for the compounds that the sample has from it. */
export interface FrozenBatch {
  name: string;
  category: AssayCategory;
  status: BatchStatus;
  method: string;
  instrument: string | null;
  date_tested: string | null;
  accepted_because: string | null;
  compounds: string[];
  controls: { kind: ControlKind; rerun_reason: string | null; results: Omit<RunOutcome, "exact">[] }[];
}

/** What a publication says besides its results, which the revision keeps. Nothing in it changes afterwards. */
export interface Snapshot {
  lab: FrozenLab;
  client: FrozenOrganization;
  sample: FrozenSample;
  test_types: { name: string; category: CategoryName }[];
  logo: FrozenFile | null;
  accreditation_mark?: FrozenFile | undefined;
  /** Those that the lab prints, under its names for them. */
  custom_fields?: { field: CustomField; label: string; value: string | boolean }[];
  photo: FrozenFile | null;
  /** The lab's uploaded signature images, by the `signatory_name` that each belongs to. */
  signatures: Record<string, FrozenFile>;
  additions: FrozenFile[];
  /** Only where the lab prints a QC page. */
  qc: FrozenBatch[];
  /** The batches behind it that a reviewer released in spite of their QC. */
  accepted_batches?: Pick<FrozenBatch, "name" | "category">[];
  approvals: FrozenApproval[];
  /** The doubts in spite of which it passes. */
  departures: Check[];
  /** Where a signatory had to sign, in person or by a key of theirs, for the image to print: whether they did. */
  signed_in_person: Partial<Record<CategoryName, boolean>>;
  /** It lacks an ordered test, and its order was still open. */
  preliminary?: boolean;
  /** The last restore that the sample has been through. A version that it lost may have had this one's number. */
  after_restore?: { date_backed_up: string; date_restored: string } | undefined;
  /** Null on a draft, as are `date_published`, `authorised_by` and `public_url`. */
  version: number | null;
  date_published: string | null;
  authorised_by: { type: "key" | "person" | "operator" | "system"; name: string } | null;
  /** Why this version was issued. Absent from versions of release 0.16.0, which print their `amended_notes`. */
  reason?: string | null;
  /** Where the QR code leads: the public page of this very version. Null if the lab has switched it off. */
  public_url: string | null;
  /** The last version that the client has had, or else the last that was issued. */
  replaces: {
    version: number;
    /** Those that a hold kept from the client. `reasons` are what it would have read on them. */
    unreleased?: { from: number; to: number; reasons: string[] } | undefined;
    date_published: string;
    withdrawn: boolean;
    /** All that the earlier version said still holds, so this one is no amendment. */
    only_adds?: boolean;
    /** Null names the sample as a whole, or the category as a whole. */
    changed_verdicts: {
      category: CategoryName | null;
      display_name: string | null;
      from: Status | null;
      to: Status | null;
      /** As each version printed them, such as "Incomplete". Absent up to release 0.17.0. */
      words?: [from: string | undefined, to: string | undefined];
    }[];
  } | null;
}

/** The parts that earlier releases did not freeze. */
const ABSENT = { qc: [], approvals: [], departures: [], signed_in_person: {} } satisfies Partial<Snapshot>;

export type StoredSnapshot = Json<Omit<Snapshot, keyof typeof ABSENT>>;

/** Snapshots are hashed, so no migration can add to them. This gives one of any release today's shape. */
export function readSnapshot(stored: StoredSnapshot): Snapshot {
  return { ...ABSENT, ...fromJson(stored) };
}
