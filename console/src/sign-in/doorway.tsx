import "./doorway.css";
import type { ReactNode } from "react";
import { pathOf } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import mark from "../shell/mark.svg";
import { useLabColor } from "../shell/use-lab-color.ts";
import { WhySignedOut } from "./why-signed-out.tsx";

interface Props {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

/** The frame of a page that is seen before signing in. */
export function Doorway({ title, description, footer, children }: Props): ReactNode {
  const lab = useApi("getBranding", {}).data?.branding;
  useLabColor(lab?.accent_color);
  return (
    <main className="doorway">
      <title>{`${title} · Assay`}</title>
      <header>
        {lab?.logo_url ? (
          <img className="logo" src={pathOf(lab.logo_url)} alt="" />
        ) : (
          <img src={mark} alt="" />
        )}
        <strong>{lab?.name}</strong>
      </header>
      <div className="card stack">
        <div>
          <h1>{title}</h1>
          {description && <p className="muted">{description}</p>}
        </div>
        <WhySignedOut />
        {children}
      </div>
      {footer && <p className="muted">{footer}</p>}
    </main>
  );
}
