import type { Generated, Selectable } from "kysely";
import type { Json } from "../../../platform/database/json.ts";
import type { Tables } from "../../../platform/database/tables.ts";
import type { Role } from "../../../rules/access/roles.ts";

declare module "../../../platform/database/tables.ts" {
  interface Tables {
    /** An account belongs to one organization. The same email elsewhere is another account, with its own password. */
    people: {
      id: Generated<number>;
      lab_id: number;
      client_id: number | null;
      email: string;
      name: string;
      role: Role;
      password_hash: string | null;
      link_hash: string | null;
      link_expires_at: string | null;
      /** The `actorKey` of whoever made the link. */
      link_issuer: string | null;
      created_at: string;
      last_signed_in_at: string | null;
      /** The secret of the person's authenticator app. Null without a second factor. */
      sealed_code_secret: string | null;
      /** A secret whose set-up has not been confirmed. */
      sealed_next_code_secret: string | null;
      /** The 30-second step of the last code used. No code of that step or an earlier one works again. */
      last_code_step: Generated<number>;
      recovery_hashes: Generated<Json<string[]>>;
      wrong_codes: Generated<number>;
      codes_locked_until: string | null;
    };
    sessions: {
      id: Generated<number>;
      person_id: number;
      token_hash: string;
      created_at: string;
      last_seen_at: string;
      address: string;
      user_agent: string;
      signed_with_code_at: string | null;
    };
  }
}

export type PersonRow = Selectable<Tables["people"]>;
export type SessionRow = Selectable<Tables["sessions"]>;
