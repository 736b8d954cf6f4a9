/** What a lab goes through after a restore, since the records cannot know what happened after their backup. */
export const RESTORE_CHECKS = [
  "Amendments: issue again every correction that was made since, or the replaced certificate is called current again.",
  "Certificates: publish again all that were issued since. A version number may repeat, so tell their clients to discard the earlier copies.",
  "Withdrawals: withdraw again whatever was withdrawn since, and invalidate again any batch that failed.",
  "Keys: revoke again every API key that was revoked since.",
  "People: remove again anyone who has left, and set again any role or password that had changed.",
  "Settings: enter again any limit that had changed, and remove again any webhook or email contact that was removed.",
  "Orders, samples and results: enter again those that arrived since. Ids change, so print new labels and tell the clients.",
] as const;
