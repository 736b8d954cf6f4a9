import { AssayError, api } from "../api/client.ts";

/** Loads the console afresh as whoever has just signed in. It never resolves, so a form stays busy until then. */
export async function enter(path: string | null): Promise<never> {
  await api.getSession().catch((error: unknown) => {
    if (!(error instanceof AssayError && error.status === 401)) throw error;
    throw new Error(
      "The browser did not keep the sign-in. Allow cookies, and use the https address if there is one.",
    );
  });
  leaveFor(path);
  return new Promise(() => {});
}

/** The path comes from the address bar. Put behind our own origin, it cannot name another site. */
export function leaveFor(path: string | null): void {
  location.replace(location.origin + (path?.startsWith("/") ? path : "/"));
}
