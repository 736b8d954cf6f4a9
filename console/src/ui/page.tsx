import { ChevronRight } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Link } from "react-router";

interface PageProps {
  title: string;
  /** The pages above this one. */
  trail?: readonly { to: string; label: string }[];
  badges?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  narrow?: boolean;
  children?: ReactNode;
}

export function Page({ title, trail, badges, description, actions, narrow, children }: PageProps): ReactNode {
  return (
    <div className={narrow ? "page narrow" : "page"}>
      <title>{`${title} · Assay`}</title>
      <header className="page-head">
        <div>
          {trail && (
            <nav className="trail" aria-label="Breadcrumb">
              {trail.map(({ to, label }) => (
                <Fragment key={to}>
                  <Link to={to}>{label}</Link>
                  <ChevronRight />
                </Fragment>
              ))}
            </nav>
          )}
          <div className="row">
            <h1>{title}</h1>
            {badges}
          </div>
          {description && <div className="muted">{description}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding, for a table that reaches the edges. */
  flush?: boolean;
  children?: ReactNode;
}

export function Card({ title, description, actions, flush, children }: CardProps): ReactNode {
  return (
    <section className="card">
      <div className="card-head">
        <div>
          <h2>{title}</h2>
          {description && <div className="muted">{description}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children && <div className={flush ? "card-body flush" : "card-body"}>{children}</div>}
    </section>
  );
}

export type Fact = readonly [label: string, value: ReactNode];

/** Labels and their values. Those without a value are left out. */
export function Facts({ facts }: { facts: readonly Fact[] }): ReactNode {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
