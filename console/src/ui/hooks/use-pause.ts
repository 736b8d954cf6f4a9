import { useEffect, useState } from "react";

const PAUSE_MS = 180;

/** The value as it stood when typing last paused. An object must keep its identity between renders. */
export function usePause<Value>(value: Value, pauseMs = PAUSE_MS): Value {
  const [paused, setPaused] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(value), pauseMs);
    return () => clearTimeout(timer);
  }, [value, pauseMs]);
  return paused;
}
