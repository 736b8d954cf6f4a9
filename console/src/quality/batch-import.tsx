import { type ReactNode, useState } from "react";
import type { Batch } from "../api/client.ts";
import { ImportFlow } from "../results/import/import-flow.tsx";

/** Imports an instrument file into a batch, then resets for the next file. */
export function BatchImport({ batch }: { batch: Batch }): ReactNode {
  const [imports, setImports] = useState(0);
  return <ImportFlow key={imports} batchId={batch.id} onDone={() => setImports(imports + 1)} />;
}
