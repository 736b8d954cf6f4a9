import { z } from "zod";
import { integer } from "../../../platform/forms/scalars.ts";
import { clearable, longText } from "../../../platform/forms/text.ts";
import { IN_PROGRESS, PLACED } from "../../../rules/samples/order-statuses.ts";
import { clientFieldShape, labOnlyFieldShape, optionalId, priorityId } from "../details/field-schemas.ts";

export const MAX_SAMPLES = 500;

const clientSample = z.strictObject(
  {
    ...z.object(clientFieldShape).partial().shape,
    name: clientFieldShape.name,
    type_id: clientFieldShape.type_id,
    test_package_ids: z.array(integer, "Send an array of ids.").max(100, "List at most 100.").nullish(),
    regulator_sample_id: optionalId.optional(),
    priority_id: priorityId.describe("The order's by default").optional(),
  },
  "Send each sample as an object.",
);

const labSample = clientSample.extend(z.object(labOnlyFieldShape).partial().shape);

function samples<T>(sample: z.ZodType<T>): z.ZodType<T[]> {
  const message = `Send an array of 1 to ${MAX_SAMPLES} samples.`;
  // An oversized array is refused before its entries are looked at.
  const capped = (value: unknown): unknown =>
    Array.isArray(value) && value.length > MAX_SAMPLES ? [] : value;
  return z.preprocess(capped, z.array(sample, message).min(1, message).max(MAX_SAMPLES));
}

export const NEW_SAMPLE_SCHEMAS = {
  lab: labSample.meta({ id: "NewSample" }),
  client: clientSample.meta({ id: "NewOwnSample" }),
};

export const labSamplesSchema = samples(NEW_SAMPLE_SCHEMAS.lab);
export const clientSamplesSchema = samples(NEW_SAMPLE_SCHEMAS.client);

export const ownOrderFields = {
  comments: clearable(longText).optional(),
  po_number: optionalId.describe("The client's purchase order, for its invoice").optional(),
  license_id: clearable(integer)
    .describe("The client's further license that certificates print. If empty, they print its first")
    .optional(),
  priority_id: priorityId.describe("For those of its samples that have none of their own").optional(),
};

export const orderEditFields = { lims_id: optionalId.optional(), ...ownOrderFields };

const statusId = integer.refine(
  (id) => id === PLACED || id === IN_PROGRESS,
  "Give 2 (Placed) or 3 (In Progress).",
);

export const labOrderSchema = z
  .strictObject(
    {
      client_id: integer,
      samples: labSamplesSchema,
      ...orderEditFields,
      status_id: statusId.describe("2 (Placed, the default) or 3 (In Progress)").nullish(),
    },
    "Send the order as an object.",
  )
  .meta({ id: "NewOrder" });

export const clientOrderSchema = z
  .strictObject(
    {
      client_id: integer.describe("Your own, if given").optional(),
      samples: clientSamplesSchema,
      ...ownOrderFields,
      status_id: statusId.describe("Has no effect: a client's order is always Placed").nullish(),
    },
    "Send the order as an object.",
  )
  .meta({ id: "NewOwnOrder" });

export type NewOrder = z.output<typeof labOrderSchema>;
export type NewSample = NewOrder["samples"][number];
