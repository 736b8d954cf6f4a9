import type { Services } from "../services.ts";

/** Fills an empty store with the demo, and gives the text to print. */
export async function startDemo(_services: Services): Promise<string> {
  return "";
}
