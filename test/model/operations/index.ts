// Every route that writes is in one of these two tables, and the test fails until a new one is.
// docs/reliability.md says how to add an operation.

import { batchOperations } from "./batches.ts";
import { deskOperations } from "./desk.ts";
import { fileOperations } from "./files.ts";
import { filingOperations } from "./filing.ts";
import type { Operations } from "./operation.ts";
import { publishingOperations } from "./publishing.ts";
import { resultOperations } from "./results.ts";
import { settingOperations } from "./settings.ts";
import { worksheetOperations } from "./worksheets.ts";

export const OPERATIONS: Operations = {
  ...deskOperations,
  ...resultOperations,
  ...batchOperations,
  ...worksheetOperations,
  ...publishingOperations,
  ...fileOperations,
  ...filingOperations,
  ...settingOperations,
};

/** The routes' names, by the reason. */
export const CANNOT_TOUCH_A_SAMPLE: Record<string, string> = {
  "It stores nothing": `signingTest importLimits importSamples importOwnSamples showImportSheets testMetrc
    suggestMetrcTests readSignInLink`,
  "It makes a record that no sample has until an operation gives it one": `createClient importClients
    createTestPackage createReportFormat createLimitSet loadLimitPack createMethod createInstrument createLot uploadSource pollManifests`,
  "It only sets the terms of later orders and the address of later certificates": `createPriority editPriority
    createLicense editLicense`,
  "It only says how a later import reads its file":
    "saveAlias removeAlias saveImportProfile removeImportProfile",
  "It only defines a total that no limit set of the model names": "createSum editSum",
  "It only names the rows of a later filing, whose verdicts are the certificate's": "confirmMetrcMapping",
  "Its file belongs to an order or to the lab, and is no result": `uploadOrderDocument removeOrderFile uploadLogo uploadAccreditationMark
    uploadSignature removeLabFile`,
  "Its file is the lab's own, and no certificate or verdict reads it": `uploadOrderAttachment uploadBatchAttachment
    removeBatchFile uploadInstrumentAttachment removeInstrumentFile uploadLotAttachment removeLotFile`,
  "It only says where messages go": `createWebhook editWebhook deleteWebhook rotateWebhookSecret testWebhook
    createOwnWebhook editOwnWebhook deleteOwnWebhook rotateOwnWebhookSecret testOwnWebhook createContact editContact
    deleteContact sendTestEmail`,
  "It only sends a dated message again": `resendFailedDeliveries resendOwnFailedDeliveries resendOwnDelivery
    resendEmail confirmRestore`,
  "It only says who may call": `signIn signOut forgotPassword setPassword changePassword revokeSession
    beginSecondFactor confirmSecondFactor replaceRecoveryCodes removeSecondFactor invitePerson editPerson
    issueSignInLink removePerson clearSecondFactor inviteOwnPerson editOwnPerson issueOwnSignInLink removeOwnPerson
    clearOwnSecondFactor createKey editKey revokeKey createOwnKey editOwnKey revokeOwnKey`,
};
