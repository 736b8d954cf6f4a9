import "./chart.css";
import type { PlotOptions } from "@observablehq/plot";
import { useQuery } from "@tanstack/react-query";
import { type MouseEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { Loaded } from "../ui/states.tsx";

export type Plot = typeof import("./plot.ts");

interface ChartProps {
  /** What the chart shows, in a sentence: a screen reader reads this in place of the drawing. */
  label: string;
  /** Colors are the console's tokens, such as `var(--accent)`. A mark's `href` leads to a page of the console. */
  options(plot: Plot, width: number): PlotOptions;
  legend?: readonly { label: string; color: string }[];
  /** The same figures and links as a table, unless the page shows one already. */
  table?: ReactNode;
}

/** Every chart of the console. Observable Plot is loaded when the first one is shown. */
export function Chart({ legend, table, ...drawing }: ChartProps): ReactNode {
  const library = useQuery({
    queryKey: ["plot"],
    queryFn: () => import("./plot.ts"),
    staleTime: "static",
    structuralSharing: false,
  });
  return (
    <div className="chart">
      {legend && (
        <ul className="chart-legend" aria-hidden="true">
          {legend.map(({ label, color }) => (
            <li key={label}>
              <span style={{ background: color }} />
              {label}
            </li>
          ))}
        </ul>
      )}
      <Loaded query={library}>{(plot) => <Drawing plot={plot} {...drawing} />}</Loaded>
      {table && (
        <details>
          <summary>Show the figures</summary>
          {table}
        </details>
      )}
    </div>
  );
}

function Drawing({
  plot,
  label,
  options,
}: Pick<ChartProps, "label" | "options"> & { plot: Plot }): ReactNode {
  const frame = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  const navigate = useNavigate();

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    if (width === 0) return;
    const svg = plot.plot({ width, height: 240, ...options(plot, width), figure: false });
    // The content security policy refuses Plot's inline style sheet; chart.css has the same rules.
    svg.querySelector("style")?.remove();
    // The keyboard and screen readers use the table's links.
    svg.setAttribute("aria-hidden", "true");
    for (const link of svg.querySelectorAll("a")) link.setAttribute("tabindex", "-1");
    frame.current?.replaceChildren(svg);
  }, [plot, options, width]);

  function follow(event: MouseEvent): void {
    const link = (event.target as Element).closest<SVGAElement>("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    void navigate(link.href.baseVal);
  }

  // biome-ignore lint/a11y/useKeyWithClickEvents: the table has the same links
  return <figure ref={frame} className="chart-drawing" aria-label={label} onClick={follow} />;
}
