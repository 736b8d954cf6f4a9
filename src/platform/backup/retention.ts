/** A backup in a place, as its name describes it. */
export interface Listed {
  name: string;
  at: string;
  /** Tells apart the stores that share a place. */
  store: string;
  beforeUpgrade: boolean;
}

const KEPT = { newest: 7, days: 7, months: 12, beforeUpgrades: 3 };

const NAME =
  /^assay-(\d{4}-\d\d-\d\dT\d\d)(\d\d)(\d\d\.\d{3}Z)-([0-9a-f]{8})(-before-upgrade)?\.tar(\.age)?$/;

export function nameOf({ at, store, beforeUpgrade }: Omit<Listed, "name">, encrypted: boolean): string {
  const kind = beforeUpgrade ? "-before-upgrade" : "";
  return `assay-${at.replaceAll(":", "")}-${store}${kind}.tar${encrypted ? ".age" : ""}`;
}

/** Newest first. Those dated after `now` were made while a clock was wrong, so they come last. */
export function backupsAmong(names: readonly string[], now: string): Listed[] {
  const backups = names
    .toSorted()
    .toReversed()
    .flatMap((name) => {
      const [, hour, minute, second, store, kind] = NAME.exec(name) ?? [];
      return store
        ? { name, at: `${hour}:${minute}:${second}`, store, beforeUpgrade: kind !== undefined }
        : [];
    });
  return backups.toSorted((a, b) => Number(a.at > now) - Number(b.at > now));
}

/**
 * What may go, once `made` has been checked. The rule counts backups, not days, so that neither a wrong clock nor
 * a long pause can empty the place.
 */
export function prunable(names: readonly string[], made: Omit<Listed, "name">): string[] {
  const own = backupsAmong(names, made.at).filter(({ store, at }) => store === made.store && at <= made.at);
  const nightly = own.filter(({ beforeUpgrade }) => !beforeUpgrade);
  const lastOfEach = (period: string) =>
    nightly.filter(({ at }, index) => !nightly[index - 1]?.at.startsWith(at.slice(0, period.length)));
  const kept = [
    ...nightly.slice(0, KEPT.newest),
    ...lastOfEach("YYYY-MM-DD").slice(0, KEPT.days),
    ...lastOfEach("YYYY-MM").slice(0, KEPT.months),
    ...own.filter(({ beforeUpgrade }) => beforeUpgrade).slice(0, KEPT.beforeUpgrades),
  ];
  return own.filter((backup) => !kept.includes(backup)).map(({ name }) => name);
}
