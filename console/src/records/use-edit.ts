import { useRef } from "react";
import { AssayError } from "../api/client.ts";
import { changedFrom } from "../settings/changed.ts";
import { type Saved, send } from "./record-kind.ts";

/**
 * Saves the fields that differ from the record as it was opened, and never over a colleague's change to one of them.
 * With `whole`, the fields depend on each other, so a colleague's change to any that was entered stops the save.
 */
export function useEdit<Row extends Saved>(
  noun: string,
  opened: Row | undefined,
): (entered: object, options?: { whole: boolean }) => Promise<Row> {
  const seen = useRef(opened as Row);

  return async (entered, options) => {
    const { id, etag } = seen.current;
    const edit = changedFrom(seen.current, entered);
    const saveOver = (version: string) => send<Row>({ noun }, "edit", { id, ...edit }, version);
    seen.current = await saveOver(etag).catch(async (error) => {
      if (!isStale(error)) throw error;
      const now = await send<Row>({ noun }, "get", { id });
      const theirs = changedFrom(seen.current, now);
      if (!Object.keys(options?.whole ? entered : edit).some((name) => name in theirs))
        return saveOver(now.etag);
      throw changedMeanwhile(noun);
    });
    return seen.current;
  };
}

export function isStale(error: unknown): boolean {
  return error instanceof AssayError && error.code === "precondition_failed";
}

export function changedMeanwhile(noun: string): Error {
  return new Error(
    `Nothing was saved, since a colleague has changed this ${noun} meanwhile. Open it again to see how.`,
  );
}
