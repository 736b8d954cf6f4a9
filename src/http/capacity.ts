import { unavailable } from "../api-error.ts";

const BUDGET_BYTES = 32 * 1024 * 1024;
/** What a request is taken to cost before its body arrives; the budget so admits 1,024 at once. */
const REQUEST_BYTES = 32 * 1024;

export interface Ticket {
  /** Accounts for bytes that the request now holds in memory. */
  hold(bytes: number): void;
  release(): void;
}

export interface Capacity {
  admit(): Ticket;
}

/** Sheds load with 503 when the requests in hand hold their share of memory. */
export function createCapacity(budget = BUDGET_BYTES): Capacity {
  let used = 0;
  return {
    admit() {
      let held = 0;
      const ticket: Ticket = {
        hold(bytes) {
          if (used + bytes > budget) throw unavailable("The server is busy. Try again in a moment.");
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
