import { NewRulesNotice } from "../samples/let-stand.tsx";
import { FirstSteps } from "../shell/first-steps.tsx";
import "./dashboard.css";
import { Receipt } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { FIGURE_NAMES } from "../../../src/rules/dashboard/figures.ts";
import { api, type Output } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { FailedEmails } from "../mail/failed-emails.tsx";
import { ServiceNotices } from "../recovery/service-notices.tsx";
import { Button } from "../ui/button.tsx";
import { ExportButton } from "../ui/files/export-button.tsx";
import { useDialog } from "../ui/hooks/use-dialog.ts";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { BillingDialog } from "./billing-dialog.tsx";
import { FigureCard } from "./figure-card.tsx";
import { PeriodPicker, usePeriod } from "./period-picker.tsx";
import { percent, samplesBehind } from "./wording.ts";

export function DashboardPage(): ReactNode {
  const period = usePeriod();
  const query = useApi("getDashboard", period, { keepPrevious: true });
  const { dialog, show, close } = useDialog();
  const actions = (
    <>
      <ExportButton read={() => api.exportDashboard(period)}>Figures as CSV</ExportButton>
      <Button icon={Receipt} onClick={() => show(<BillingDialog onClose={close} />)}>
        Billing
      </Button>
    </>
  );
  return (
    <Page title="Dashboard" actions={actions}>
      <FirstSteps />
      <NewRulesNotice />
      <ServiceNotices />
      <FailedEmails />
      <PeriodPicker />
      <Loaded query={query}>
        {(dashboard) => (
          <div className="stack" aria-busy={query.isPlaceholderData}>
            <Headlines dashboard={dashboard} />
            <div className="figure-cards">
              {FIGURE_NAMES.map((name) => (
                <FigureCard key={name} name={name} dashboard={dashboard} />
              ))}
            </div>
          </div>
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}

function Headlines({ dashboard }: { dashboard: Output<"getDashboard"> }): ReactNode {
  const { volume, turnaround, on_time, backlog, failures_by_client: verdicts } = dashboard.figures;
  const headlines = [
    ["Received", volume.overall.counts.received, samplesBehind(dashboard, "volume", { part: "received" })],
    ["Published", volume.overall.counts.published, samplesBehind(dashboard, "volume", { part: "published" })],
    ["Median days to publish", turnaround.overall.median_days ?? "–", samplesBehind(dashboard, "turnaround")],
    ["Tests on time", percent(on_time.overall.rate), samplesBehind(dashboard, "on_time")],
    [
      "Samples failed",
      percent(verdicts.overall.rate),
      samplesBehind(dashboard, "failures_by_client", { part: "failed" }),
    ],
    ["Tests waiting", backlog.overall.total, samplesBehind(dashboard, "backlog")],
  ] as const;
  return (
    <div className="key-figures">
      {headlines.map(([label, value, to]) => (
        <Link key={label} className="card" to={to}>
          <small>{label}</small> <strong>{value}</strong>
        </Link>
      ))}
    </div>
  );
}
