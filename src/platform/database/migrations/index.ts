import { accounts } from "./001-accounts.ts";
import { orders } from "./002-orders.ts";
import { delivery } from "./003-delivery.ts";
import { imports } from "./004-imports.ts";
import { people } from "./005-people.ts";
import { outboxChannels } from "./006-outbox-channels.ts";
import { verdicts } from "./007-verdicts.ts";
import { frontDesk } from "./008-front-desk.ts";
import { quality } from "./009-quality.ts";
import { importProfiles } from "./010-import-profiles.ts";
import { filing } from "./011-filing.ts";
import { mailAndSecondFactor } from "./012-mail-and-second-factor.ts";
import { reports } from "./013-reports.ts";
import { search } from "./014-search.ts";
import { figures } from "./015-figures.ts";
import { provedPasses } from "./016-proved-passes.ts";
import { signatures } from "./017-signatures.ts";
import { auditSubjects } from "./019-audit-subjects.ts";
import { tags } from "./020-tags.ts";
import { textSearch } from "./021-text-search.ts";
import { sumsAndVerification } from "./022-sums-and-verification.ts";
import { reportFormats } from "./023-report-formats.ts";
import { release } from "./024-release.ts";
import { filingAddress } from "./025-filing-address.ts";
import { restores } from "./026-restores.ts";
import { worksheets } from "./027-worksheets.ts";
import { runs } from "./029-runs.ts";
import { history } from "./030-history.ts";
import { custody } from "./031-custody.ts";
import { clientAccounts } from "./032-client-accounts.ts";
import { portal } from "./033-portal.ts";
import { longLists } from "./034-long-lists.ts";
import type { Migration } from "./migration.ts";

/** A released migration is never edited: add another. */
export const MIGRATIONS: readonly Migration[] = [
  accounts,
  orders,
  delivery,
  imports,
  people,
  outboxChannels,
  verdicts,
  frontDesk,
  quality,
  importProfiles,
  filing,
  mailAndSecondFactor,
  reports,
  search,
  figures,
  provedPasses,
  signatures,
  auditSubjects,
  tags,
  textSearch,
  sumsAndVerification,
  reportFormats,
  release,
  filingAddress,
  restores,
  worksheets,
  runs,
  history,
  custody,
  clientAccounts,
  portal,
  longLists,
];
