import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import type { Permission } from "../../../src/rules/access/permissions.ts";
import { dayIn } from "../../../src/rules/dates.ts";
import { type Session as ApiSession, api, type Lab, type PublicLab, tab } from "./client.ts";
import { isSignedOut, queryClient, SESSION_KEY } from "./query-client.ts";

export interface Session extends ApiSession {
  lab: PublicLab & Partial<Pick<Lab, "custom_fields">>;
  isLab: boolean;
  /** Used to hide controls that the server would refuse. */
  can(permission: Permission): boolean;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("This view belongs behind the session gate.");
  return session;
}

/** Today in the lab's time zone, as YYYY-MM-DD. */
export function useToday(): string {
  return dayIn(useSession().lab.time_zone, new Date());
}

/** Null when nobody is signed in. */
export function useSessionQuery(): UseQueryResult<Session | null> {
  return useQuery({ queryKey: SESSION_KEY, queryFn: readSession });
}

async function readSession(): Promise<Session | null> {
  // Every write waits for this, so a known person's lab is read beside the session and not after it.
  const known = queryClient.getQueryData<Session | null>(SESSION_KEY);
  const early = known && readLab(known.isLab);
  early?.catch(() => {});
  try {
    const { session } = await api.getSession();
    tab.personId = session.person.id;
    if (session.needs_second_factor) {
      // The server refuses the console's requests until the second factor is set up.
      location.replace("/second-factor");
      return new Promise(() => {});
    }
    const isLab = session.audience === "lab";
    const { lab } = await (early && known.person.id === session.person.id ? early : readLab(isLab));
    return { ...session, lab, isLab, can: (permission) => session.permissions.includes(permission) };
  } catch (error) {
    if (!isSignedOut(error)) throw error;
    tab.lostBecause = error.code === "session_changed" ? error.message : "Your session has ended.";
    return null;
  }
}

function readLab(isLab: boolean) {
  return isLab ? api.getLab() : api.getOwnLab();
}
