import { tooLarge, unavailable } from "../../api-error.ts";

const KIB = 1024;

/** The bytes that all in-flight requests may hold together, and that one request may hold. */
interface Budget {
  total: number;
  each: number;
}

/** A caller's form has a limit of its own. */
export const CALLERS: Budget = { total: 32 * KIB * KIB, each: Number.POSITIVE_INFINITY };
export const STRANGERS: Budget = { total: 8 * KIB * KIB, each: 16 * KIB };

/** What a request is taken to cost before its body arrives. */
const REQUEST_BYTES = 32 * KIB;

export interface Ticket {
  /** Accounts for bytes that the request now holds in memory. */
  hold(bytes: number): void;
  release(): void;
}

interface Capacity {
  admit(): Ticket;
}

/** Sheds load with 503 when in-flight requests exceed the memory budget. */
export function createCapacity({ total, each }: Budget): Capacity {
  let used = 0;
  return {
    admit() {
      let held = 0;
      const ticket: Ticket = {
        hold(bytes) {
          if (held + bytes > REQUEST_BYTES + each)
            throw tooLarge(`This form may hold ${each / KIB} KiB at most.`);
          if (used + bytes > total) throw unavailable("The server is busy. Try again in a moment.");
          used += bytes;
          held += bytes;
        },
        release() {
          used -= held;
          held = 0;
        },
      };
      ticket.hold(REQUEST_BYTES);
      return ticket;
    },
  };
}
