import { CircleAlert, CircleCheck, X } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { Button } from "./button.tsx";

interface Toast {
  message: string;
  tone: "pass" | "fail";
}

const SHOWN_MS = { pass: 4000, fail: 15_000 };
const listeners = new Set<() => void>();
let current: Toast | null = null;
let timer: ReturnType<typeof setTimeout> | undefined;

export function toast(message: string, tone: Toast["tone"] = "pass"): void {
  show({ message, tone });
  timer = setTimeout(() => show(null), SHOWN_MS[tone]);
}

export function Toasts(): ReactNode {
  const shown = useSyncExternalStore(subscribe, () => current);
  return (
    <div className="toasts" role="status">
      {shown && (
        <div className={`toast ${shown.tone}`}>
          {shown.tone === "pass" ? <CircleCheck /> : <CircleAlert />}
          <span>{shown.message}</span>
          <Button small variant="ghost" icon={X} aria-label="Dismiss" onClick={() => show(null)} />
        </div>
      )}
    </div>
  );
}

function show(next: Toast | null): void {
  clearTimeout(timer);
  current = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
