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

/** Guards all work on a sample: results, batches, approval and publishing. */
export function requireLive(sample: Pick<SampleRow, "id" | "rejection" | "order_status_id">): void {
  if (sample.order_status_id === CANCELED)
    throw invalidOrderStatus(CANCELED, "Undo the cancellation before submitting or publishing results.");
  requireNotRejected(sample);
}
