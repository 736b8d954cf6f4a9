// The program that `createSandbox` starts.
import { Worker } from "node:worker_threads";

export type Reply<Answer> = ({ answer: Answer } | { failure: Pick<Error, "message" | "stack"> }) & {
  memoryBytes: number;
};

const [module = "", parent, maxMemoryBytes] = process.argv.slice(2);

// Parsers hold the main thread and allocate outside V8's heap, so only another thread can keep watch.
const WATCH = `setInterval(() => {
  if (process.ppid !== ${parent} || process.memoryUsage.rss() > ${maxMemoryBytes}) process.kill(process.pid, "SIGKILL");
}, 20)`;
new Worker(WATCH, { eval: true, execArgv: [] }).unref();

// A terminal or service manager signals the whole group, and the parent may still be finishing a request.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

const { work }: { work(job: unknown): unknown } = await import(module);

process.on("message", async ({ job }: { job: unknown }) => {
  const outcome = await Promise.resolve(job)
    .then(work)
    .then(
      (answer) => ({ answer }),
      ({ message, stack }: Error) => ({ failure: { message, stack } }),
    );
  process.send?.({ ...outcome, memoryBytes: process.memoryUsage.rss() } satisfies Reply<unknown>);
});
