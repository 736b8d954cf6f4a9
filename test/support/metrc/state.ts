export interface MetrcSettings {
  vendor_key: string;
  user_key: string;
  license: string;
  isLab: boolean;
  /** One result a test, one document, no pass above a maximum, whole batches only, and nothing after release. */
  california: boolean;
  /** How long after a write reads still give what stood before it. `Infinity` until it is set back. */
  lagMs: number;
  /** The receiver gets 401 for a delivery's packages. */
  hidesPackages: boolean;
  /** The routes for which the keys lack the permission. */
  denied: string[];
  /** What a record is answered with as `Warnings`. */
  warnings: unknown;
  /** Enumerations come as numbers, as the reference prints them, in place of text. */
  numericEnums: boolean;
  /** The state's test names, by batch. */
  batches: Record<string, string[]>;
  /** The highest result that passes, by test name. */
  maximums: Record<string, number>;
}

export interface Package {
  PackageId: number;
  PackageLabel: string;
  ShipmentPackageState: string;
  batches: string[];
  /** The tag of a package whose results it shows as well as its own. */
  inheritsFrom?: string;
  /** Its required batches answer 400. */
  isBroken?: boolean;
  [field: string]: unknown;
}

export interface Transfer {
  Id: number;
  DeliveryId: number;
  LastModified: string;
  packages: Package[];
  [field: string]: unknown;
}

export interface Recording {
  id: number;
  label: string;
  at: number;
  ResultDate: string;
  Results: { LabTestTypeName: string; Quantity: number; Passed: boolean; Notes: string }[];
  documents: { name: string; bytes: Buffer; at: number }[];
  releasedAt: number | null;
  revokedAt: string | null;
}

export type State = ReturnType<typeof createState>;

/** What the double holds, and what the people on Metrc's side can do to it. */
export function createState(given: Partial<MetrcSettings>) {
  const settings: MetrcSettings = {
    vendor_key: "made-up-vendor-key",
    user_key: "made-up-user-key",
    license: "LAB-0001",
    isLab: true,
    california: false,
    lagMs: 0,
    hidesPackages: false,
    denied: [],
    warnings: null,
    numericEnums: false,
    batches: {},
    maximums: {},
    ...given,
  };
  const transfers: Transfer[] = [];
  const recordings: Recording[] = [];
  let lastId = 7000;
  const packages = () => transfers.flatMap((transfer) => transfer.packages);

  function newPackage(fields: Partial<Package>): Package {
    const PackageId = ++lastId;
    return {
      PackageId,
      PackageLabel: `1A400000000000000${String(PackageId).padStart(7, "0")}`,
      ItemName: "Made-up Flower",
      ItemCategoryName: "Buds",
      ItemStrainName: null,
      ItemUnitWeight: null,
      ProductionBatchNumber: "",
      IsTestingSample: true,
      ShipmentPackageState: "Shipped",
      ShippedQuantity: 12.5,
      ShippedUnitOfMeasureName: "Grams",
      ReceivedQuantity: null,
      batches: [],
      ...fields,
    };
  }

  /** Sends the lab a manifest. */
  function ship(items: Partial<Package>[], fields: Partial<Transfer> = {}): Transfer {
    const Id = ++lastId;
    const transfer = {
      Id,
      DeliveryId: ++lastId,
      ManifestNumber: String(Id).padStart(10, "0"),
      ShipperFacilityLicenseNumber: "GROW-0001",
      ShipperFacilityName: "Made-up Growers",
      IsVoided: false,
      ReceivedDateTime: "0001-01-01T00:00:00+00:00",
      LastModified: new Date().toISOString(),
      packages: items.map(newPackage),
      ...fields,
    };
    transfers.push(transfer);
    return transfer;
  }

  function touch(transfer: Transfer) {
    transfer.LastModified = new Date(
      Math.max(Date.now(), Date.parse(transfer.LastModified) + 1),
    ).toISOString();
  }

  /** Accepts or rejects a package, or changes its batches or anything else. */
  function changePackage(label: string, fields: Partial<Package>) {
    for (const transfer of transfers) {
      const item = transfer.packages.find(({ PackageLabel }) => PackageLabel === label);
      if (!item) continue;
      Object.assign(item, fields);
      touch(transfer);
    }
  }

  /** Stores results as a person's upload or another program would. */
  function store(label: string, Results: Recording["Results"], ResultDate = "2026-01-05"): Recording {
    const made = { id: ++lastId, label, at: Date.now(), ResultDate, Results, documents: [] };
    const recording: Recording = { ...made, releasedAt: null, revokedAt: null };
    recordings.push(recording);
    return recording;
  }

  /** Every recording of a package, so that a second one shows. */
  const recorded = (label: string) => recordings.filter((recording) => recording.label === label);

  return {
    settings,
    transfers,
    recordings,
    packages,
    ship,
    changePackage,
    store,
    recorded,
    /** Gives the tag of a new package that the lab has accepted. */
    acceptedPackage: (fields: Partial<Package> = {}) =>
      ship([{ ShipmentPackageState: "Accepted", ...fields }]).packages[0].PackageLabel,
    voidManifest(transfer: Transfer) {
      transfer.IsVoided = true;
      touch(transfer);
    },
    revoke(label: string) {
      for (const recording of recorded(label)) recording.revokedAt = new Date().toISOString();
    },
  };
}
