import { parseArgs } from "node:util";
import { hasPoppler } from "../support/pdf.ts";
import { explore } from "./sequence.ts";

/** A fresh database now and then keeps a long run as quick as a short one. */
const SEQUENCES_A_LAB = 1000;

const { values } = parseArgs({
  options: {
    sequences: { type: "string", default: "10000" },
    from: { type: "string", default: String(Math.floor(Math.random() * 1e9)) },
    counts: { type: "boolean" },
  },
});
const [first, total] = [Number(values.from), Number(values.sequences)];
if (!Number.isInteger(first + total)) throw new Error("--from and --sequences take whole numbers.");

let failures = 0;
function onFailure(report: string): void {
  console.log(`${report}\n`);
  failures++;
  process.exitCode = 1;
}

for (let done = 0; done < total; ) {
  const sequences = Math.min(SEQUENCES_A_LAB, total - done);
  const typstEvery = hasPoppler ? 200 : undefined;
  const counts = await explore({ from: first + done, sequences, typstEvery, onFailure });
  done += sequences;
  if (values.counts) for (const [what, times] of [...counts].sort()) console.log(`${times}\t${what}`);
  const { user, system } = process.cpuUsage();
  const each = Math.round((user + system) / 1000 / done);
  console.log(`Seeds ${first} to ${first + done - 1}: ${failures} failed, at ${each} ms of CPU a sequence.`);
}
