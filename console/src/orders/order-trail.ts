/** The pages above one that belongs to an order. */
export function orderTrail(id: string): { to: string; label: string }[] {
  return [
    { to: "/orders", label: "Orders" },
    { to: `/orders/${id}`, label: `Order ${id}` },
  ];
}
