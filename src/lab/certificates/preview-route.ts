import { z } from "zod";
import { invalidRequest } from "../../platform/api-error.ts";
import { toJson } from "../../platform/database/json.ts";
import { downloadRoute, type Route } from "../../platform/http/route.ts";
import { dayIn } from "../../rules/dates.ts";
import { evaluate } from "../../rules/results/evaluate.ts";
import { getLab } from "../accounts/labs.ts";
import { clientProfile, labSettings } from "../accounts/profile.ts";
import { BLANK_FORMAT, checkFormat, formatFields } from "../methods/report-formats/report-formats.ts";
import { describeLab, NOT_ISSUED } from "../publishing/freeze.ts";
import { readCatalog } from "../reference/live-catalog.ts";
import { madeUpSample, PRODUCTS } from "./made-up-sample.ts";

export const previewRoute: Route = downloadRoute({
  name: "previewReportFormat",
  method: "GET",
  path: "/v0/labs/reportformats/preview",
  tag: "Test packages",
  summary: "See a report format on a made-up sample",
  description: "The format need not be saved. The certificate is a draft, with the lab's own letterhead.",
  permission: "settings.manage",
  query: {
    ...z.object(formatFields).partial().shape,
    product: z.enum(PRODUCTS).describe("By default flower").optional(),
  },
  download: "application/pdf",
  async handle({ db, caller, query: { product = "flower", ...sent }, services }) {
    const [lab, catalog] = [await getLab(db, caller), await readCatalog(db, caller.labId)];
    const format = checkFormat({ id: 0, name: "Preview", version: 1, ...BLANK_FORMAT, ...sent }, catalog);
    const { sample, payload } = madeUpSample(product, format, catalog);
    const letterhead = describeLab(lab);
    const judged = evaluate(payload, {
      catalog,
      today: dayIn(letterhead.lab.time_zone, new Date()),
      settings: labSettings(lab),
      regulator: null,
      sample: { units_per_serving: null, servings_per_container: null },
      orderedCategories: [],
      receivedOn: null,
      plantMaterial: product === "flower",
      limitSets: [],
      formats: [format],
    });
    if (!judged.ok)
      throw invalidRequest(`The made-up sample does not fit this format. ${judged.faults[0]?.error_message}`);
    const client = clientProfile({ profile: toJson({ name: "Made-up client" }) });
    const nothingElse = {
      test_types: [],
      photo: null,
      additions: [],
      replaces: null,
      qc: [],
      approvals: [],
      departures: [],
      signed_in_person: {},
    };
    const snapshot = { ...letterhead, ...NOT_ISSUED, ...nothingElse, client, sample };
    return {
      filename: "preview.pdf",
      body: await services.certificates.preview(lab.id, snapshot, judged.results),
    };
  },
});
