import { brandingRoute } from "./lab/accounts/branding.ts";
import { peopleRoutes } from "./lab/accounts/people/routes.ts";
import { accountRoutes } from "./lab/accounts/routes.ts";
import { auditRoutes } from "./lab/audit/routes.ts";
import { certificateRoutes } from "./lab/certificates/routes.ts";
import { recordRoute } from "./lab/dossier/route.ts";
import { certificatesZipRoutes } from "./lab/downloads/certificates-zip.ts";
import { metrcRoutes } from "./lab/filing/metrc/routes.ts";
import { regulatorRoutes } from "./lab/filing/regulator/routes.ts";
import { historyImportRoute } from "./lab/history/route.ts";
import { importRoutes } from "./lab/imports/routes.ts";
import { mailRoutes } from "./lab/mail/routes.ts";
import { methodRoutes } from "./lab/methods/analytical/methods.ts";
import { equipment } from "./lab/methods/equipment/equipment.ts";
import { limitSetRoutes } from "./lab/methods/limit-sets/routes.ts";
import { priorityRoutes } from "./lab/methods/priorities.ts";
import { reportFormats } from "./lab/methods/report-formats/report-formats.ts";
import { sums } from "./lab/methods/sums.ts";
import { testPackageRoutes } from "./lab/methods/test-packages/test-packages.ts";
import { outboxRoutes } from "./lab/outbox/routes.ts";
import { checkRoutes } from "./lab/publishing/check-routes.ts";
import { moveOrderRoute } from "./lab/publishing/move-order-route.ts";
import { resultRoutes } from "./lab/publishing/routes.ts";
import { batchFileRoutes } from "./lab/quality/batch-files.ts";
import { inquiryRoutes } from "./lab/quality/inquiries/inquiry-routes.ts";
import { logAgainRoute } from "./lab/quality/log-again.ts";
import { batchRoutes } from "./lab/quality/routes.ts";
import { recoveryRoutes } from "./lab/recovery/routes.ts";
import { referenceRoutes } from "./lab/reference/routes.ts";
import { reportRoutes } from "./lab/reports/routes.ts";
import { trendRoute } from "./lab/reports/trends.ts";
import { orderRoutes } from "./lab/samples/orders/routes.ts";
import { sampleRoutes } from "./lab/samples/routes.ts";
import { historyRoutes } from "./lab/submissions/history-routes.ts";
import { fileRoutes } from "./lab/uploads/routes.ts";
import { worksheetRoutes } from "./lab/worksheets/routes.ts";
import type { Route } from "./platform/http/route.ts";

/** The whole API. The server, the OpenAPI document and the typed client are all made from this list. */
export const ROUTES: readonly Route[] = [
  ...referenceRoutes,
  ...accountRoutes,
  brandingRoute,
  ...testPackageRoutes,
  ...priorityRoutes,
  ...reportFormats.routes,
  ...limitSetRoutes,
  ...sums.routes,
  ...methodRoutes,
  ...equipment.instrument.routes,
  ...equipment.lot.routes,
  ...batchRoutes,
  ...worksheetRoutes,
  ...inquiryRoutes,
  ...orderRoutes,
  moveOrderRoute,
  ...sampleRoutes,
  logAgainRoute,
  ...resultRoutes,
  ...checkRoutes,
  ...certificateRoutes,
  ...certificatesZipRoutes,
  ...fileRoutes,
  ...batchFileRoutes,
  ...historyRoutes,
  ...auditRoutes,
  recordRoute,
  ...importRoutes,
  historyImportRoute,
  ...reportRoutes,
  trendRoute,
  ...regulatorRoutes,
  ...metrcRoutes,
  ...outboxRoutes,
  ...mailRoutes,
  ...peopleRoutes,
  ...recoveryRoutes,
];
