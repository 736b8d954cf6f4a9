import { ApiError } from "../../../platform/api-error.ts";
import {
  CANCELED,
  COMPLETED,
  type OrderStatusId,
  statusName,
} from "../../../rules/samples/order-statuses.ts";
import type { SampleRow } from "../tables.ts";

export function invalidOrderStatus(status: OrderStatusId, remedy: string): ApiError {
  return new ApiError(400, "invalid_order_status", `The order is ${statusName(status)}. ${remedy}`);
}

export function requireEditable(status: OrderStatusId): void {
  if (status === COMPLETED) throw invalidOrderStatus(status, "Revise it before editing its samples.");
  if (status === CANCELED)
    throw invalidOrderStatus(status, "Undo the cancellation before editing its samples.");
}

export function invalidSampleStatus(message: string): ApiError {
  return new ApiError(400, "invalid_sample_status", message);
}

export function requireNotRejected({ id, rejection }: Pick<SampleRow, "id" | "rejection">): void {
  if (rejection !== null) throw invalidSampleStatus(`Sample ${id} was rejected. Restore it first.`);
}

export function requireNotHistoric({ id, former_id }: Pick<SampleRow, "id" | "former_id">): void {
  if (former_id === null) return;
  throw invalidSampleStatus(
    `Sample ${id} is historic, and stays as it was issued. To correct it, withdraw it and import it again.`,
  );
}

/** Guards all work on a sample: results, batches, approval and publishing. */
export function requireLive(
  sample: Pick<SampleRow, "id" | "rejection" | "order_status_id" | "former_id">,
): void {
  requireNotHistoric(sample);
  if (sample.order_status_id === CANCELED)
    throw invalidOrderStatus(CANCELED, "Undo the cancellation before submitting or publishing results.");
  requireNotRejected(sample);
}
