export { AssayClient, type Input, type Output } from "./client.ts";
export { AssayError, ConnectionError, type ErrorCode, type Fault } from "./errors.ts";
export type { Answer, CallOptions, Fields } from "./operation.ts";
export type * from "./operations.generated.ts";
export { type Signable, signRequest, stringToSign } from "./signing.ts";
export type { ClientOptions } from "./transport.ts";
