import type { ReactNode } from "react";
import { useSession } from "../api/session.ts";

const formats = new Map<string, Intl.DateTimeFormat>();

/** A timestamp in the lab's time zone, as on its certificates, or a date, which no zone shifts. */
export function Time({ value, dateOnly }: { value: string; dateOnly?: boolean }): ReactNode {
  const zone = useSession().lab.time_zone;
  const isDate = !value.includes("T");
  const full = isDate ? undefined : format(value, zone, true);
  return (
    <time dateTime={value} title={full && `${full} (${zone})`}>
      {isDate || dateOnly ? format(value, isDate ? "UTC" : zone, false) : full}
    </time>
  );
}

function format(value: string, timeZone: string, withTime: boolean): string {
  const key = `${timeZone} ${withTime}`;
  const known =
    formats.get(key) ??
    new Intl.DateTimeFormat(undefined, {
      timeZone,
      dateStyle: "medium",
      timeStyle: withTime ? "short" : undefined,
    });
  formats.set(key, known);
  return known.format(new Date(value));
}
