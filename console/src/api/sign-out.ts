import { api, tab } from "./client.ts";
import { isSignedOut } from "./query-client.ts";

const otherTabs = new BroadcastChannel("assay.signed-out");
otherTabs.onmessage = ({ data }) => data === tab.personId && leave();

/** Where this browser keeps the signed-in person's unsaved results of a sample, or of a batch such as "batch 7". */
export function unsavedKey(labId: number, subject: string): string {
  return `assay.unsaved.${labId}.${tab.personId}.${subject}`;
}

/** Stores unsaved work, or with null forgets it. False if the browser refuses to store it. */
export function keepUnsaved(key: string, text: string | null): boolean {
  try {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    return true;
  } catch {
    return text === null;
  }
}

/** The samples and batches of which this browser keeps unsaved results, by storage key. */
export function keptSamples(): Map<string, string> {
  const own = new RegExp(`^assay\\.unsaved\\.\\d+\\.${tab.personId}\\.(.+)`);
  try {
    return new Map(
      Object.keys(localStorage).flatMap(
        (key) =>
          own
            .exec(key)
            ?.slice(1)
            .map((id) => [key, id]) ?? [],
      ),
    );
  } catch {
    // A browser that allows no storage has kept nothing.
    return new Map();
  }
}

/** Ends the session, and leaves nothing of this person's in the browser or in any of its tabs. */
export async function signOut(): Promise<void> {
  await api.signOut().catch((error: unknown) => isSignedOut(error) || Promise.reject(error));
  otherTabs.postMessage(tab.personId);
  leave();
}

function leave(): void {
  for (const key of keptSamples().keys()) localStorage.removeItem(key);
  // Emptying the page suppresses the unsaved-changes prompt, and leaves nothing for the Back button to show.
  document.body.replaceChildren();
  addEventListener("pageshow", () => location.reload());
  location.replace("/sign-in");
}
