import { Ban, Check, CircleHelp, type LucideIcon, Minus, X } from "lucide-react";
import type { ReactNode } from "react";
import { COMPLETED, FAILED, PASSED, STATUS_WORDS } from "../../../src/rules/results/statuses.ts";
import type { ResultStatus } from "../api/client.ts";

type Tone = "neutral" | "info" | "pass" | "caution" | "fail";

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  /** Drawn as an outline. */
  provisional?: boolean;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, provisional, children }: BadgeProps): ReactNode {
  return (
    <span className={provisional ? `badge provisional ${tone}` : `badge ${tone}`}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

const VERDICTS = {
  [PASSED]: { tone: "pass", icon: Check, label: STATUS_WORDS[PASSED] },
  [FAILED]: { tone: "fail", icon: X, label: STATUS_WORDS[FAILED] },
  [COMPLETED]: { tone: "neutral", icon: Minus, label: STATUS_WORDS[COMPLETED] },
  undecided: { tone: "caution", icon: CircleHelp, label: "Undecided" },
} as const;

interface VerdictProps {
  status: ResultStatus;
  undecided?: boolean;
  /** Not yet published. */
  draft?: boolean;
}

/** A word and a shape carry the verdict; color only repeats it. */
export function Verdict({ status, undecided, draft }: VerdictProps): ReactNode {
  const { tone, icon, label } = VERDICTS[status === COMPLETED && undecided ? "undecided" : status];
  return (
    <Badge tone={tone} icon={icon} provisional={draft}>
      {draft ? `Draft: ${label}` : label}
    </Badge>
  );
}

export function Suspended(): ReactNode {
  return (
    <Badge tone="fail" icon={Ban}>
      Suspended
    </Badge>
  );
}
