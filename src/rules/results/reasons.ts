// Why a sample is not a pass. The checks say the same, and a certificate finds a reason again by its words.

import { listed } from "./remarks.ts";

export function foundWithNoLimit(assay: string, compounds: readonly string[]): string {
  return `${assay} found ${listed(compounds)}, with no limit to judge by.`;
}

export function orderedWithNoResults(assay: string): string {
  return `${assay} was ordered and has no results.`;
}

export function requiredWithNoResult(assay: string, compounds: readonly string[]): string {
  return `${assay} has no result for ${listed(compounds)}, which its limit set requires.`;
}
