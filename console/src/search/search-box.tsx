import "./search.css";
import { Search } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useNavigation } from "react-router";
import { MAX_NAME_LENGTH } from "../../../src/rules/results/caps.ts";
import { useAddress } from "../ui/hooks/use-address.ts";
import { usePause } from "../ui/hooks/use-pause.ts";

interface Props {
  label: string;
  placeholder: string;
  onEnter?(text: string): void;
}

/** Keeps the address's `q` in step with what is typed. */
export function SearchBox({ label, placeholder, onEnter }: Props): ReactNode {
  const address = useAddress();
  const leaving = useNavigation().state !== "idle";
  const q = address.get("q") ?? "";
  const input = useRef<HTMLInputElement>(null);
  const written = useRef(q);
  const [text, setText] = useState(q);
  const paused = usePause(text);

  const write = useEffectEvent((typed: string) => {
    written.current = typed;
    if (typed !== q && !leaving) address.set({ q: typed });
  });
  useEffect(() => write(paused), [paused]);
  useEffect(() => {
    if (q !== written.current) setText(q);
    written.current = q;
  }, [q]);

  return (
    <div className="search-box">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={placeholder}
        maxLength={MAX_NAME_LENGTH}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={({ key }) => {
          if (key !== "Enter") return;
          // The next scan then replaces this one.
          input.current?.select();
          onEnter?.(text);
        }}
      />
    </div>
  );
}
