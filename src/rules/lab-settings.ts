import { DEFAULT_REPLICATE_BOUNDS } from "./results/judging/replicates.ts";

/** The console has one form for each group. */
export type SettingGroup = "orders" | "results" | "publishing" | "quality" | "storage" | "sign_in" | "email";

export interface Setting {
  group: SettingGroup;
  /** A boolean makes the setting a switch, a string a decimal number, and null a number of days that may be empty. */
  initial: boolean | string | null | string[] | number[];
  /** What a list holds. */
  listOf?: "dates" | "sample_types";
  label: string;
  hint?: string;
}

/** Every setting of a lab. The API's fields, the defaults and the console's forms follow from these rows. */
const LAB_SETTINGS = {
  show_prices: {
    group: "orders",
    initial: false,
    label: "Show clients their prices",
    hint: "Each sees what its own packages and samples cost, and never another's prices.",
  },
  holidays: {
    group: "orders",
    initial: [] as string[],
    listOf: "dates",
    label: "Holidays",
    hint: "Days such as 2027-12-24, with commas between them. They are no working days, so open tests fall due later.",
  },
  hidden_type_ids: {
    group: "orders",
    initial: [] as number[],
    listOf: "sample_types",
    label: "Sample types that the lab never tests",
    hint: "Forms do not offer them, and clients cannot order them.",
  },
  total_thc_includes_d8: {
    group: "results",
    initial: false,
    label: "Count Δ8-THC toward total THC",
    hint: "Otherwise total THC is Δ9-THC + 0.877 × THCA.",
  },
  dry_weight_potency: {
    group: "results",
    initial: false,
    label: "Report dry-weight potency on plant material",
    hint: "Total THC and total CBD are also given dry, by the sample's moisture assay.",
  },
  assume_default_units: {
    group: "results",
    initial: false,
    label: "Assume default units",
    hint: "Results without units take their category's default, with a warning, and are not refused. A wrong guess can be off a thousandfold.",
  },
  require_review: {
    group: "publishing",
    initial: false,
    label: "Require a second person's review",
    hint: "Whoever entered a figure, or edited the sample after its results came, cannot approve or publish it.",
  },
  require_approval: {
    group: "publishing",
    initial: false,
    label: "Require a signed approval of each assay",
    hint: "A reviewer signs with their password. Nothing overrides a missing approval.",
  },
  hold_on_checks: {
    group: "publishing",
    initial: false,
    label: "Hold publications on every open check",
    hint: "A doubt about a Pass always holds it. With this, every other check needs a reason too, whatever the verdict.",
  },
  release_after_filing: {
    group: "publishing",
    initial: false,
    label: "Release results only once they are filed",
    hint: "The client gets a tagged compliance sample after the state has it, as California requires.",
  },
  public_page: {
    group: "publishing",
    initial: true,
    label: "Give published samples a public page",
    hint: "The certificate's QR code leads there, so anyone who holds a certificate can check it.",
  },
  require_batches: {
    group: "quality",
    initial: false,
    label: "Require a batch for every result",
    hint: "A result in a batch always waits for its controls. With this, one in no batch is held too.",
  },
  print_qc: {
    group: "quality",
    initial: false,
    label: "Print a QC page on certificates",
    hint: "It shows the controls of each batch, for the sample's compounds.",
  },
  replicate_max_rpd: {
    group: "quality",
    initial: DEFAULT_REPLICATE_BOUNDS.replicate_max_rpd,
    label: "Field duplicates: highest RPD of potency (%)",
  },
  replicate_max_rsd: {
    group: "quality",
    initial: DEFAULT_REPLICATE_BOUNDS.replicate_max_rsd,
    label: "Field replicates: highest RSD of potency (%)",
    hint: "For three or more replicates.",
  },
  replicate_solvents_max_rpd: {
    group: "quality",
    initial: DEFAULT_REPLICATE_BOUNDS.replicate_solvents_max_rpd,
    label: "Field replicates: highest RPD of solvents (%)",
    hint: "With three or more, it bounds their RSD.",
  },
  retention_days: {
    group: "storage",
    initial: null,
    label: "Keep samples for (days)",
    hint: "Counted from a sample's last publication, rejection or cancellation. It is then listed as to dispose of. If empty, none is.",
  },
  require_second_factor: {
    group: "sign_in",
    initial: false,
    label: "Require a second factor of the lab's people",
    hint: "Anyone without one, you too, must set it up before doing anything else. Clients and API keys are not affected.",
  },
  email_certificates: {
    group: "email",
    initial: false,
    label: "Attach certificates",
    hint: "Otherwise a notice only links to the portal. An attachment cannot be taken back when results are suspended or withdrawn.",
  },
} satisfies Record<string, Setting>;

type SettingName = keyof typeof LAB_SETTINGS;

type ValueOf<Initial> = Initial extends boolean
  ? boolean
  : Initial extends string
    ? string
    : Initial extends null
      ? number | null
      : Initial;

export type LabSettings = {
  [Name in SettingName]: ValueOf<(typeof LAB_SETTINGS)[Name]["initial"]>;
};

export const SETTING_ROWS = Object.entries(LAB_SETTINGS) as [SettingName, Setting][];

export const DEFAULT_SETTINGS = Object.fromEntries(
  SETTING_ROWS.map(([name, { initial }]) => [name, initial]),
) as LabSettings;
