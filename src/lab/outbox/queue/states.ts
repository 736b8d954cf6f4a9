export const DELIVERY_STATES = ["pending", "delivered", "failed", "canceled"] as const;

/** `unknown`: no answer has come, but the receiver may have the message. */
export const ATTEMPT_OUTCOMES = ["delivered", "failed", "unknown"] as const;

export type DeliveryState = (typeof DELIVERY_STATES)[number];
export type AttemptOutcome = (typeof ATTEMPT_OUTCOMES)[number];

export type ChannelName = "webhook" | "email" | "filing";
