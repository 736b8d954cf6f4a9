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

const began = performance.now();
for (let done = 0; done < total; ) {
  const sequences = Math.min(SEQUENCES_A_LAB, total - done);
  const counts = await explore({ from: first + done, sequences, typstEvery: hasPoppler ? 200 : undefined });
  done += sequences;
  if (values.counts)
    console.log(
      [...counts]
        .sort()
        .map(([what, times]) => `${times}\t${what}`)
        .join("\n"),
    );
  const each = ((performance.now() - began) / done).toFixed(1);
  console.log(`Seeds ${first} to ${first + done - 1} pass, at ${each} ms a sequence.`);
}
