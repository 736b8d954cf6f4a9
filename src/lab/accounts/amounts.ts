import { z } from "zod";
import { PRICE } from "../../rules/samples/prices.ts";

function twoDecimals(most: number, message: string): z.ZodType<string> {
  return z.preprocess(
    (value) => (typeof value === "number" ? String(value) : value),
    z
      .string(message)
      .trim()
      .refine((text) => PRICE.test(text) && Number(text) <= most, message)
      .meta({ format: "decimal" }),
  );
}

export const price = twoDecimals(1e9, "Write an amount with at most two decimals, such as 1250.00.");

export function percentUpTo(most: number): z.ZodType<string> {
  return twoDecimals(most, `Write a number from 0 to ${most} with at most two decimals, such as 12.5.`);
}
