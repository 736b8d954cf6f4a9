import { hash } from "node:crypto";
import { pick, seeded } from "../torture/random.ts";

/** Ends a step that has nothing to work on, such as a withdrawal while nothing is published. */
export class NothingToPick extends Error {}

export type Dice = ReturnType<typeof diceFor>;

export function diceFor(seed: string) {
  // Hashed, since the generator would give neighboring seeds the same first throws.
  const random = seeded(hash("md5", seed, "buffer").readUInt32BE());
  return {
    chance: (odds: number) => random() < odds,
    pick<T>(items: readonly T[]): T {
      if (items.length === 0) throw new NothingToPick();
      return pick(random, items);
    },
  };
}
