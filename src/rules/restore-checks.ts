/** What a lab goes through after a restore, since the records cannot know what happened after their backup. */
export const RESTORE_CHECKS = [
  "Amendments: issue again every correction that was made since. Until then the replaced certificate looks current.",
  "Withdrawals: withdraw again whatever was withdrawn since, and invalidate again any batch that failed.",
  "Keys: revoke again every API key that was revoked since.",
  "People: remove again anyone who has left, and set again any role or password that had changed.",
  "Orders and results: enter again those that arrived since. They get new ids, so tell their clients.",
] as const;
