import { Ban, Check, CircleHelp, Clock, Pause, X } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "../../ui/badge.tsx";

export const STATES = {
  pending: { tone: "info", icon: Clock, children: "Pending" },
  delivered: { tone: "pass", icon: Check, children: "Delivered" },
  failed: { tone: "fail", icon: X, children: "Failed" },
  canceled: { tone: "neutral", icon: Ban, children: "Canceled" },
} as const;

/** Of a delivery, or of one attempt at it. */
export function Outcome({ state }: { state: keyof typeof STATES | "unknown" }): ReactNode {
  return state === "unknown" ? (
    <Badge tone="caution" icon={CircleHelp}>
      Unknown
    </Badge>
  ) : (
    <Badge {...STATES[state]} />
  );
}

export function Enabled({ enabled }: { enabled: boolean }): ReactNode {
  return enabled ? (
    <Badge tone="pass" icon={Check}>
      Enabled
    </Badge>
  ) : (
    <Badge tone="caution" icon={Pause}>
      Disabled
    </Badge>
  );
}
