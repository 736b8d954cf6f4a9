/** The reason in the `rejection` of a sample that its client has taken off an order. */
export const TAKEN_OFF = "The client took it off the order.";
