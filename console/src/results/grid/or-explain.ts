import { Unreadable } from "../../../../src/rules/spreadsheets/report.ts";
import { toast } from "../../ui/toast.tsx";

/** Runs a paste, and says why if the block is refused. */
export function orExplain(paste: () => void): void {
  try {
    paste();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    toast(`Nothing was pasted. ${error.message}`, "fail");
  }
}
