import { AssayError } from "../api/client.ts";
import { isStale } from "../records/use-edit.ts";

/** A dialog keeps the filing as it was opened, so that nothing unseen is filed. Pressing again cannot work. */
export async function unlessChanged<Result>(write: Promise<Result>): Promise<Result> {
  try {
    return await write;
  } catch (error) {
    if (error instanceof AssayError && isStale(error))
      error.message =
        "The filing has changed since you opened this, so it was left alone. Cancel, and look it over.";
    throw error;
  }
}
