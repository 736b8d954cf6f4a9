import { Stamp } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api/client.ts";
import { withFieldLabels } from "../api/error-wording.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { counted } from "../ui/counted.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { Reason } from "../ui/fields.tsx";
import { useDialog } from "../ui/hooks/use-dialog.ts";
import { Notice } from "../ui/notice.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { AT_ONCE } from "./bulk/in-parts.ts";
import { sampleColumns } from "./sample-columns.tsx";
import { type AnySummary, isLabSample } from "./use-sample.ts";

export const NEW_RULES_LIST = "/samples?queue=needs_reissue&cause=new_rules";

const COLUMNS: Column<AnySummary>[] = [
  ...sampleColumns("sample"),
  { header: "By today's rules", cell: (sample) => withFieldLabels(newRulesCause(sample) ?? "") },
];

export function newRulesCause(sample: AnySummary): string | undefined {
  return isLabSample(sample)
    ? sample.reissue_causes.find(({ code }) => code === "new_rules")?.message
    : undefined;
}

/** Leads a reviewer to the certificates that an upgrade has marked, while there are any. */
export function NewRulesNotice(): ReactNode {
  const enabled = useSession().can("results.publish");
  const { data } = useApi("listSamples", { reissue_cause: "new_rules", limit: 1 }, { enabled });
  if (!data?.samples.length) return null;
  const see = (
    <LinkButton small to={NEW_RULES_LIST}>
      See them
    </LinkButton>
  );
  return (
    <Notice
      tone="caution"
      title="Since an upgrade of Assay, some certificates would no longer pass"
      action={see}
    >
      Their clients still have them. Reissue or withdraw each, or tick those that may stay and let them stand.
    </Notice>
  );
}

/** For those of the ticked samples that an upgrade has marked. */
export function LetStandButton({ chosen, onDone }: { chosen: AnySummary[]; onDone(): void }): ReactNode {
  const { dialog, show, close } = useDialog();
  const marked = chosen.filter(newRulesCause);
  const samples = marked.slice(0, AT_ONCE);
  const ask = (): void =>
    show(
      <FormDialog
        wide
        title={`Let ${counted(samples.length, "certificate")} stand?`}
        description="They stay with their clients as they were issued. Any other cause of a reissue stays too."
        submit="Let them stand"
        success="They stand"
        action={(values) =>
          api.letSamplesStand({ sample_ids: samples.map(({ id }) => id), reason: values.text("reason") })
        }
        onDone={onDone}
        onClose={close}
      >
        {marked.length > AT_ONCE && (
          <Notice>These are the first {AT_ONCE}. Tick the others afterwards.</Notice>
        )}
        <Table label="Certificates" columns={COLUMNS} rows={samples} rowKey={({ id }) => id} />
        <Reason label="Why may they stand?" />
      </FormDialog>,
    );
  return (
    <>
      {useSession().can("results.publish") && samples.length > 0 && (
        <Button small icon={Stamp} onClick={ask}>
          Let stand
        </Button>
      )}
      {dialog}
    </>
  );
}
