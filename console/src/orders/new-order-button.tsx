import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useSession } from "../api/session.ts";
import { LinkButton } from "../ui/button.tsx";

export function NewOrderButton(): ReactNode {
  if (!useSession().can("orders.write")) return null;
  return (
    <LinkButton variant="primary" icon={Plus} to="/orders/new">
      New order
    </LinkButton>
  );
}
