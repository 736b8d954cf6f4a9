import type { Dice } from "../dice.ts";
import type { Fields, Lab, Reply } from "../lab.ts";
import type { Model, Sample } from "../model.ts";

/** What an operation has to work with. */
export interface Step extends Dice {
  lab: Lab;
  model: Model;
  /** Its place in the sequence as that was drawn. */
  number: number;
  /** Calls the operation's route. Tell the model only of what was accepted. */
  send(who: string, fields: Fields): Promise<Reply>;
  /** Has the admin call the route with these fields when the sequence ends, since the next one uses the same lab. */
  putBack(fields: Fields): void;
}

export interface Operation {
  /** How often it is drawn, beside the others. */
  weight: number;
  run(step: Step): Promise<unknown>;
  /** Any other must be accepted at least once in a run, or it would test nothing. */
  isAlwaysRefused?: true;
}

/** By the name of the route. */
export type Operations = Record<string, Operation>;

export const STAFF = ["key", "key", "analyst", "reviewer", "admin"];
/** The analyst may not, and tries now and then. */
export const PUBLISHERS = [...Array(5).fill(["key", "key", "reviewer", "admin"]).flat(), "analyst"];

export const reason = "A made-up reason";

/** The client's key or its person. */
export const clientOf = ({ pick }: Dice, client: string) => pick([client, `${client}'s owner`]);

/** Mostly a sample that suits the operation, and sometimes one that it should refuse. */
export function pickSample(
  { model, pick, chance }: Step,
  suits: (sample: Sample) => unknown = () => true,
): Sample {
  return pick(chance(0.05) ? model.samples : model.samples.filter((each) => !each.isRejected && suits(each)));
}

export const hasResults = ({ results }: Sample) => Object.keys(results).length > 0;

export const isOpenToClient = ({ order, certificate }: Sample) => order.isPlaced && !certificate;

export const isPublished = ({ certificate }: Sample) => certificate !== undefined;

/** A write that must leave every verdict as it is, so the model is told nothing. */
export function bystander(
  fields: (sample: Sample, step: Step) => Fields,
  suits?: (sample: Sample) => unknown,
): Operation {
  return {
    weight: 1,
    run: (step) => step.send(step.pick(PUBLISHERS), fields(pickSample(step, suits), step)),
  };
}
