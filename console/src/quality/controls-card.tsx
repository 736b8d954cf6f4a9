import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { KINDS } from "../../../src/rules/qc/kinds.ts";
import type { Batch, Control, ControlResult } from "../api/client.ts";
import { useDisplayName } from "../settings/testing/compounds.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { useDialog } from "../ui/hooks/use-dialog.ts";
import { Card } from "../ui/page.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { ControlDialog } from "./control-dialog.tsx";
import { controlTitles } from "./methods/wording.ts";
import { possibleReruns, ReplaceDialog } from "./run-dialogs.tsx";

export function ControlsCard({ batch, mayChange }: { batch: Batch; mayChange: boolean }): ReactNode {
  const { dialog, show, close } = useDialog();
  const titles = controlTitles(batch.qc);
  const add = mayChange && batch.method.rules.length > 0 && (
    <Button small icon={Plus} onClick={() => show(<ControlDialog batch={batch} onClose={close} />)}>
      Enter a control
    </Button>
  );
  return (
    <Card title="Controls" description={batch.qc.length === 0 && "None is recorded yet."} actions={add}>
      {batch.qc.length > 0 && (
        <div className="stack">
          <ControlsTable batch={batch} />
          <ul className="control-runs">
            {batch.qc.map((control) => (
              <RunNote key={control.id} title={titles.get(control.id)} control={control}>
                {mayChange && possibleReruns(batch, control).length > 0 && (
                  <Button
                    small
                    onClick={() => show(<ReplaceDialog batch={batch} failed={control} onClose={close} />)}
                  >
                    Choose its rerun…
                  </Button>
                )}
              </RunNote>
            ))}
          </ul>
        </div>
      )}
      {dialog}
    </Card>
  );
}

/** Every run of every control, a column each, with failing compounds at the top. */
export function ControlsTable({ batch }: { batch: Batch }): ReactNode {
  const displayName = useDisplayName();
  const titles = controlTitles(batch.qc);
  const failing = batch.findings.map(({ compound }) => compound);
  const compounds = [
    ...new Set([...failing, ...batch.qc.flatMap(({ results }) => results.map(({ name }) => name))]),
  ];
  const columns: Column<string>[] = [
    {
      header: "Compound",
      cell: (name) => (
        <Link to={`/batches/charts?method=${batch.method_id}&compound=${name}`}>{displayName(name)}</Link>
      ),
    },
    ...batch.qc.map((control) => ({
      header: titles.get(control.id) ?? "",
      cell: (compound: string) => <Outcome result={control.results.find(({ name }) => name === compound)} />,
    })),
  ];
  return <Table label="Controls" columns={columns} rows={compounds} rowKey={(name) => name} />;
}

function Outcome({ result }: { result: ControlResult | undefined }): ReactNode {
  if (!result) return <span className="muted">Not run</span>;
  const { status, found, allowed, stands, value, expected } = result;
  const text = found.replace(/^(recovery|RPD) /, "");
  const title = [
    value && `Found ${value}${expected ? `, expected ${expected}` : ""}.`,
    allowed && `Must be ${allowed}.`,
  ];
  return (
    <span className="figures" title={title.filter(Boolean).join(" ")}>
      {!stands ? (
        <del>{text}</del>
      ) : status === "failed" ? (
        <Badge tone="fail" icon={X}>
          {text}
          <span className="sr-only">, failed</span>
        </Badge>
      ) : (
        text
      )}
    </span>
  );
}

function RunNote({
  title,
  control,
  children,
}: {
  title: string | undefined;
  control: Control;
  children: ReactNode;
}): ReactNode {
  const { kind, label, sample_id, reason, exclusion, recorded_by, date_created } = control;
  const figure = { amount: "amount found", recovery: "recovery", rpd: "RPD", detection: "finding" }[
    KINDS[kind].measure
  ];
  return (
    <li>
      <strong>{title}</strong>
      {label && ` (${label})`}: {figure}
      {sample_id && `, on ${sample_id}`}. {recorded_by}, <Time value={date_created} />.
      {reason && ` Reason: ${reason}`}
      {exclusion && ` Left out of the charts: ${exclusion.reason}`} {children}
    </li>
  );
}
