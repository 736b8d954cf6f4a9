import { z } from "zod";

export const MAX_FAULTS = 100;

export const faultSchema = z
  .object({
    error_code: z.enum([
      "unknown_compound",
      "duplicate_compound",
      "conversion_error",
      "missing_required_field",
      "invalid_field",
      "invalid_date",
      "suspicious_date",
      "invalid_status",
      "invalid_unit",
      "invalid_data",
    ]),
    error_message: z.string(),
    error_field: z.string().optional(),
    error_category: z.string().optional(),
    error_compound: z.string().optional(),
  })
  .meta({ id: "Fault", description: "One reason why a submission was refused" });

export type Fault = z.infer<typeof faultSchema>;
export type FaultCode = Fault["error_code"];
