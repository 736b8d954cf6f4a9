import { explain } from "../explain.ts";
import { backUpToPlace } from "./back-up-to-place.ts";

export async function work([place, options, beforeUpgrade]: Parameters<typeof backUpToPlace>): Promise<void> {
  await backUpToPlace(place, options, beforeUpgrade).catch((error: unknown) => {
    throw new Error(explain(error, options));
  });
}
