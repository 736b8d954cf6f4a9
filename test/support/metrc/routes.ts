import type { Package, Recording, State } from "./state.ts";

export interface Answer {
  status: number;
  headers?: Record<string, string>;
  body?: unknown;
}

export class Refusal extends Error {
  readonly answer: Answer;

  constructor(status: number, body?: unknown) {
    super(String(status));
    this.answer = { status, body: typeof body === "string" ? { Message: body } : body };
  }
}

interface Call {
  id: string;
  query: URLSearchParams;
  body: string;
}

const route = (line: string, licensed: boolean, answer: (state: State, call: Call) => unknown) => ({
  pattern: new RegExp(`^${line.replace("{id}", "([^/]+)")}$`),
  licensed,
  answer,
});

export const ROUTES = {
  facilities: route("GET /facilities/v2/", false, ({ settings }) => [
    { Name: "Made-up Store", License: { Number: "SHOP-0001" }, FacilityType: { CanTestPackages: false } },
    {
      Name: "Made-up Lab",
      Email: null,
      License: { Number: settings.license },
      FacilityType: { CanTestPackages: settings.isLab },
    },
  ]),
  incoming: route("GET /transfers/v2/incoming", true, (state, { query }) => {
    const bounds = [query.get("lastModifiedStart"), query.get("lastModifiedEnd")];
    if (bounds.includes(null)) return page([], query);
    // A + that was not escaped arrives as a space.
    const [start, end] = bounds.map((bound) => (bound?.includes(" ") ? Number.NaN : Date.parse(bound ?? "")));
    if (!(end - start <= 24 * 60 * 60_000))
      throw new Refusal(400, "The window must be dates at most 24 hours apart.");
    const within = state.transfers.filter(
      ({ LastModified }) => Date.parse(LastModified) > start && Date.parse(LastModified) < end,
    );
    return page(
      within.map(({ packages, ...row }) => ({ ...row, ShipmentLicenseType: enumeration(state, "Licensed") })),
      query,
    );
  }),
  deliveries: route("GET /transfers/v2/{id}/deliveries", false, () => {
    throw new Refusal(401);
  }),
  packages: route(
    "GET /transfers/v2/deliveries/{id}/packages",
    false,
    ({ transfers, settings }, { id, query }) => {
      const transfer = transfers.find(({ DeliveryId }) => String(DeliveryId) === id);
      if (!transfer || settings.hidesPackages) throw new Refusal(401);
      return page(
        transfer.packages.map(({ batches, inheritsFrom, isBroken, ...row }) => row),
        query,
      );
    },
  ),
  required: route(
    "GET /transfers/v2/deliveries/package/{id}/requiredlabtestbatches",
    false,
    (state, { id, query }) => {
      const { batches = [], isBroken } =
        state.packages().find(({ PackageId }) => String(PackageId) === id) ?? {};
      if (isBroken) throw new Refusal(400, "The package could not be loaded.");
      return page(
        batches.map((LabTestBatchName) => ({ PackageId: Number(id), LabTestBatchName })),
        query,
      );
    },
  ),
  package: route("GET /packages/v2/{id}", true, (state, { id }) => {
    const item = accepted(state, id);
    if (!item) throw new Refusal(401);
    return {
      Id: item.PackageId,
      Label: id,
      Note: "",
      LabTestingState: testingState(state, item),
      Item: { Name: item.ItemName },
    };
  }),
  types: route("GET /labtests/v2/types", false, (state, { query }) =>
    page(
      allNames(state).map((name) => testType(state, name)),
      query,
    ),
  ),
  batches: route("GET /labtests/v2/batches", false, (state, { query }) => {
    const batches = Object.entries(state.settings.batches);
    return page(
      batches.map(([Name, names]) => ({ Name, LabTestTypes: names.map((name) => testType(state, name)) })),
      query,
    );
  }),
  states: route("GET /labtests/v2/states", false, () => [
    "SubmittedForTesting",
    "TestingInProgress",
    "TestPassed",
    "TestFailed",
  ]),
  results: route("GET /labtests/v2/results", true, (state, { query }) => {
    const item = state.packages().find(({ PackageId }) => String(PackageId) === query.get("packageId"));
    if (!item) throw new Refusal(401);
    return page(
      [item.inheritsFrom ?? [], item.PackageLabel]
        .flat()
        .flatMap(state.recorded)
        .flatMap((recording) => resultRows(state, recording)),
      query,
    );
  }),
  record: route("POST /labtests/v2/record", true, (state, { body }) => {
    if (!state.settings.isLab) throw new Refusal(401);
    const Ids = checked(body, (sent) => recordFaults(state, sent)).map((sent) => {
      const rows = sent.Results.map((row) => ({ ...row, Quantity: Number(row.Quantity.toFixed(4)) }));
      const recording = state.store(sent.Label, rows, sent.ResultDate);
      if (sent.DocumentFileBase64) addDocument(recording, sent);
      return recording.id;
    });
    return { Ids, Warnings: state.settings.warnings };
  }),
  attach: route("PUT /labtests/v2/labtestdocument", true, ({ recordings, settings }, { body }) => {
    const find = (sent: any) => recordings.find(({ id }) => id === sent.LabTestResultId);
    const objects = checked(body, (sent) => [
      !find(sent) && "There is no such result.",
      settings.california &&
        (find(sent)?.documents.length || find(sent)?.releasedAt) &&
        "The result takes no further document.",
      ...documentFaults(sent),
    ]);
    for (const sent of objects) addDocument(find(sent) as Recording, sent);
  }),
  document: route("GET /labtests/v2/labtestdocument/{id}", true, ({ recordings }, { id }) => {
    const document = recordings.find((recording) => String(documentId(recording)) === id)?.documents.at(-1);
    if (!document) throw new Refusal(401);
    return document.bytes;
  }),
  release: route("PUT /labtests/v2/results/release", true, (state, { body }) => {
    const objects = checked(body, (sent) => [
      state.recorded(sent.PackageLabel).length === 0 && "The package has no results.",
    ]);
    for (const recording of objects.flatMap((sent) => state.recorded(sent.PackageLabel)))
      recording.releasedAt ??= Date.now();
  }),
};

export type RouteName = keyof typeof ROUTES;

function page(rows: unknown[], query: URLSearchParams) {
  if (Number(query.get("pageSize")) > 20) throw new Refusal(400, "pageSize must be between 1 and 20.");
  const size = Number(query.get("pageSize")) || rows.length || 1;
  const Page = Number(query.get("pageNumber") ?? 1);
  const Data = rows.slice((Page - 1) * size, Page * size);
  const totals = { Total: rows.length, TotalRecords: rows.length, TotalPages: Math.ceil(rows.length / size) };
  return { Data, ...totals, PageSize: Data.length, RecordsOnPage: Data.length, Page, CurrentPage: Page };
}

/** A write's objects. One fault refuses them all. */
function checked(body: string, faultsOf: (sent: any) => unknown[]): any[] {
  const objects: any[] = JSON.parse(body);
  if (!Array.isArray(objects) || objects.length === 0)
    throw new Refusal(400, "The body must be an array that is not empty.");
  if (objects.length > 10) throw new Refusal(413);
  const faults = objects.flatMap((sent, row) =>
    faultsOf(sent).flatMap((message) => (message ? { row, message } : [])),
  );
  if (faults.length > 0) throw new Refusal(400, faults);
  return objects;
}

function recordFaults(state: State, sent: any): unknown[] {
  const { california, maximums, batches } = state.settings;
  const item = accepted(state, sent.Label);
  if (!item) return [`Package ${sent.Label} is not in this facility.`];
  const names = new Set(allNames(state));
  const earlier = standing(state, item);
  const held = earlier.flatMap(({ Results }) => Results.map((row) => row.LabTestTypeName));
  const sentNames: string[] = sent.Results.map((row) => row.LabTestTypeName);
  const open = item.batches
    .flatMap((batch) => batches[batch] ?? [])
    .find((name) => ![...held, ...sentNames].includes(name));
  return [
    Number.isNaN(Date.parse(sent.ResultDate)) && "ResultDate is no date.",
    ...sent.Results.flatMap(({ LabTestTypeName: name, Quantity, Passed }) => [
      !names.has(name) && `The test type ${name} is unknown.`,
      (typeof Quantity !== "number" || typeof Passed !== "boolean") &&
        `${name} needs a number and a verdict.`,
      california && held.includes(name) && `${name} already has a result.`,
      california && Passed && Quantity > maximums[name] && `${name} cannot pass above its action level.`,
    ]),
    california && open && `${open} is required too.`,
    california && earlier.some(({ releasedAt }) => releasedAt) && "The results have been released.",
    ...(sent.DocumentFileBase64 ? documentFaults(sent) : []),
  ];
}

function documentFaults({ DocumentFileBase64 }: any): unknown[] {
  const bytes = Buffer.from(DocumentFileBase64 ?? "", "base64");
  return [
    bytes.toString("latin1", 0, 5) !== "%PDF-" && "The document is no PDF.",
    bytes.length > 5_000_000 && "The document is too large.",
  ];
}

function addDocument(recording: Recording, sent: any) {
  recording.documents.push({
    name: sent.DocumentFileName,
    bytes: Buffer.from(sent.DocumentFileBase64, "base64"),
    at: Date.now(),
  });
}

function resultRows({ settings }: State, recording: Recording) {
  const shows = (at: number | null | undefined) =>
    typeof at === "number" && Date.now() - at >= settings.lagMs;
  return (shows(recording.at) ? recording.Results : []).map((row) => ({
    LabTestResultId: recording.id,
    LabFacilityLicenseNumber: settings.license,
    SourcePackageLabel: recording.label,
    TestPerformedDate: recording.ResultDate,
    OverallPassed: recording.Results.every(({ Passed }) => Passed),
    RevokedDate: recording.revokedAt,
    LabTestDetailRevokedDate: null,
    LabTestResultDocumentFileId: shows(recording.documents[0]?.at) ? documentId(recording) : null,
    ResultReleased: shows(recording.releasedAt),
    TestTypeName: row.LabTestTypeName,
    TestPassed: row.Passed,
    TestResultLevel: row.Quantity,
    TestComment: row.Notes ?? "",
  }));
}

function testingState(state: State, item: Package): string {
  const { batches, california } = state.settings;
  const recordings = standing(state, item);
  const rows = recordings.flatMap(({ Results }) => Results);
  if (rows.length === 0) return "SubmittedForTesting";
  const isWhole = item.batches
    .flatMap((batch) => batches[batch] ?? [])
    .every((name) => rows.some((row) => row.LabTestTypeName === name));
  if (!isWhole || (california && recordings.some(({ releasedAt }) => !releasedAt)))
    return "TestingInProgress";
  return rows.every(({ Passed }) => Passed) ? "TestPassed" : "TestFailed";
}

function testType(state: State, Name: string) {
  const LabTestResultMaximum = state.settings.maximums[Name] ?? null;
  return { Name, LabTestResultMaximum, DependencyMode: enumeration(state, "RequiresAll") };
}

const accepted = (state: State, label: string) =>
  state.packages().find((item) => item.PackageLabel === label && item.ShipmentPackageState === "Accepted");
const standing = (state: State, item: Package) =>
  state.recorded(item.PackageLabel).filter(({ revokedAt }) => !revokedAt);
const allNames = ({ settings }: State) => [...new Set(Object.values(settings.batches).flat())];
const enumeration = ({ settings }: State, name: string) => (settings.numericEnums ? 0 : name);
const documentId = ({ id }: Recording) => id + 500_000;
