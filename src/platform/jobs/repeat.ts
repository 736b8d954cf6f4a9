import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";

export interface BackgroundJob {
  /** Resolves when the current step has ended. */
  stop(): Promise<void>;
}

/** Runs a step again and again with a pause between. A step that resolves to true has more to do at once. */
export function repeat(
  log: Logger,
  name: string,
  pauseMs: number,
  step: (stopping: AbortSignal) => Promise<unknown>,
): BackgroundJob {
  const stopping = new AbortController();

  async function run(): Promise<void> {
    let failing = false;
    while (!stopping.signal.aborted) {
      let more = false;
      try {
        more = (await step(stopping.signal)) === true;
        failing = false;
      } catch (error) {
        // One line for each outage, however long it lasts.
        if (!failing) log.error({ err: error, job: name }, "background job failed; it will try again");
        failing = true;
      }
      await sleep(more ? 0 : pauseMs, undefined, { signal: stopping.signal }).catch(() => {});
    }
  }

  const running = run();
  return {
    stop() {
      stopping.abort();
      return running;
    },
  };
}
