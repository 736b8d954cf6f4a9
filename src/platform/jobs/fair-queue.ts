import pLimit, { type LimitFunction } from "p-limit";
import { unavailable } from "../api-error.ts";

/** How much of one lab's work may be running or waiting, and what to call that work in a refusal. */
interface Backlog {
  most: number;
  what: string;
}

/**
 * Runs at most `atOnce` tasks at a time, fairly between labs. Each lab has at most `atOnce` tasks in the
 * shared queue, so one lab's backlog cannot starve another.
 */
export function createFairQueue(
  atOnce: number,
  backlog?: Backlog,
): <T>(work: () => Promise<T>, labId?: number) => Promise<T> {
  const shared = pLimit(atOnce);
  const queues = new Map<number, LimitFunction>();
  return async (work, labId = 0) => {
    const own = queues.get(labId) ?? pLimit(atOnce);
    queues.set(labId, own);
    if (backlog && own.activeCount + own.pendingCount >= backlog.most) {
      throw unavailable(`${backlog.most} ${backlog.what} are waiting their turn. Try again shortly.`);
    }
    return own(() => shared(work));
  };
}
