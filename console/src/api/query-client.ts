import { MutationCache, QueryCache, QueryClient, type QueryKey } from "@tanstack/react-query";
import { AssayError } from "./client.ts";

export const SESSION_KEY = ["session"];
/** A link to a file expires after an hour. */
const RENEW_LINKS_MS = 20 * 60_000;

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error, query) => noticeSignOut(error, query.queryKey) }),
  mutationCache: new MutationCache({ onError: (error) => noticeSignOut(error) }),
  defaultOptions: {
    // The typed client does the retrying. The server may be on this machine, so being offline stops nothing.
    queries: { retry: false, staleTime: 5000, refetchInterval: RENEW_LINKS_MS, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

function noticeSignOut(error: Error, failed?: QueryKey): void {
  if (error instanceof AssayError && error.status === 401 && failed?.[0] !== SESSION_KEY[0]) {
    void queryClient.invalidateQueries({ queryKey: SESSION_KEY });
  }
}
