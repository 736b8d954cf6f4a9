import type { ReactNode } from "react";

export function ResultsPage(): ReactNode {
  return null;
}
