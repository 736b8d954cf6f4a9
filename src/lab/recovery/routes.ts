import { z } from "zod";
import { fromJson } from "../../platform/database/json.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { getLab } from "../accounts/labs.ts";
import { restoreNoticeSchema } from "../accounts/restore-notice.ts";
import { confirmRestore } from "./after-restore.ts";
import { backupStatus, backupStatusSchema } from "./backup-status.ts";

export const recoveryRoutes: Route[] = [
  route({
    name: "getService",
    method: "GET",
    path: "/v0/labs/service",
    tag: "Service",
    summary: "See how backups are going, and whether a restore waits to be confirmed",
    permission: "settings.manage",
    answer: {
      backups: backupStatusSchema,
      restore: restoreNoticeSchema.nullable(),
      has_public_url: z.boolean().describe("Without one, certificates print no QR code"),
    },
    async handle({ db, caller, services }) {
      const { restore_notice } = await getLab(db, caller);
      return {
        backups: await backupStatus(services),
        restore: restore_notice === null ? null : fromJson(restore_notice),
        has_public_url: services.links.isPublic,
      };
    },
  }),
  route({
    name: "confirmRestore",
    method: "POST",
    path: "/v0/labs/service/confirm_restore",
    tag: "Service",
    summary: "Say that what a restore lost has been put right",
    // Not a key, which may be one that the restore brought back.
    permission: "accounts.manage",
    answer: {},
    handle: ({ write }) => write((change) => confirmRestore(change).then(() => ({}))),
  }),
];
