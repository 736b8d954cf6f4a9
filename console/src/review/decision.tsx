import { Send } from "lucide-react";
import { type ReactNode, useState } from "react";
import { FAILED, PASSED, STATUS_WORDS } from "../../../src/rules/results/statuses.ts";
import { CANCELED } from "../../../src/rules/samples/order-statuses.ts";
import { api, type Sample } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { Verdict } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Checkbox, TextArea, TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { Time } from "../ui/time.tsx";
import { toast } from "../ui/toast.tsx";
import { type OpenChecks, PublishFields, reasonsOf, useChecks } from "./checks.tsx";
import { type Reviewing, unlessChanged } from "./seen.ts";

export function Decision({
  seen: { sample, etag },
  isDraft,
  isOutdated,
  onDeciding,
  onDecided,
}: Reviewing & { isDraft: boolean }): ReactNode {
  const { can } = useSession();
  const [asking, setAsking] = useState<"publish" | "withdraw">();
  const sample_id = sample.id;
  const data = sample.lab_data_draft ?? sample.lab_data;
  const { revisions = [] } = useApi("listRevisions", { sample_id }).data ?? {};
  const revision = revisions.find((each) => each.revision === data?.revision);
  const open = useChecks([sample_id]);
  const obstacle = useObstacle(sample, open);
  const { versions } = useApi("listVersions", { sample_id }).data ?? {};

  function ask(question: typeof asking): void {
    setAsking(question);
    onDeciding(question !== undefined);
  }

  async function publish(values: FormValues): Promise<void> {
    const date_published = values.optional("date_published") ?? undefined;
    const publication = { sample_id, date_published, ...reasonsOf(values, open) };
    const after = await unlessChanged(api.publishSample(publication, { ifMatch: etag }));
    onDecided(after);
    const version = after.sample.lab_data?.version;
    const status = after.sample.status;
    if (after.sample.date_published === sample.date_published && version === sample.lab_data?.version)
      toast("Nothing on the certificate has changed, so no new version was issued.");
    else if (status && data && status !== data.status)
      toast(
        `Published version ${version}. Judged again, the sample is now: ${STATUS_WORDS[status]}.`,
        "fail",
      );
    else toast(version ? `Published version ${version}` : "Published");
  }

  return (
    <section className="card decision">
      <div>
        <div className="row">
          <h2>{isDraft ? "Draft awaiting review" : "Published"}</h2>
          {data && <Verdict status={data.status} />}
        </div>
        <div className="muted">
          {revision && (
            <>
              Revision {revision.revision}
              {revision.judged_from && ", judged again"} by {revision.submitted_by.name},{" "}
              <Time value={revision.date_created} />.{" "}
            </>
          )}
          {sample.date_published ? (
            <>
              The client sees {sample.lab_data ? `version ${sample.lab_data.version}` : "the files"} of{" "}
              <Time dateOnly value={sample.date_published} />.
            </>
          ) : (
            "The client sees no results yet."
          )}
        </div>
        {obstacle && <p className="strong">{obstacle}</p>}
      </div>
      <div className="row">
        {sample.date_published && (
          <Button disabled={isOutdated || !can("results.publish")} onClick={() => ask("withdraw")}>
            Withdraw
          </Button>
        )}
        <Button
          variant={isDraft || sample.needs_reissue ? "primary" : "secondary"}
          icon={Send}
          disabled={isOutdated || obstacle !== undefined || !(open.checks || open.error)}
          onClick={() => ask("publish")}
        >
          {isDraft ? "Publish" : "Reissue"}
        </Button>
      </div>
      {asking === "publish" && (
        <FormDialog
          title={`${isDraft ? "Publish" : "Reissue"} ${sample_id}?`}
          description={
            isDraft
              ? `The client sees it at once${sample.date_published ? ", in place of the published version" : ""}.`
              : "Issues a new version if details on the certificate have changed. If its counts, tests or date of receipt have changed, its results are judged again."
          }
          submit="Publish now"
          disabled={open.isHeld}
          action={publish}
          onClose={() => ask(undefined)}
        >
          {data && data.status !== PASSED && (
            <Notice
              tone={data.status === FAILED ? "fail" : "info"}
              title={data.status === FAILED ? "The sample fails" : "The sample neither passes nor fails"}
            >
              {data.status_reasons?.join(" ")}
            </Notice>
          )}
          <PublishFields open={open} amends={sample.date_published !== null || Boolean(versions?.length)} />
          <TextField
            name="date_published"
            type="date"
            label="Date on the certificate"
            hint="Leave it empty for today."
          />
        </FormDialog>
      )}
      {asking === "withdraw" && (
        <FormDialog
          danger
          title={`Withdraw ${sample_id}?`}
          description="The client loses the results and the certificate at once. The lab keeps its copy."
          submit="Withdraw now"
          success="Withdrawn"
          action={async (values) =>
            onDecided(
              await unlessChanged(
                api.withdrawSample(
                  {
                    sample_id,
                    reason: values.text("reason"),
                    keep_withdrawn: values.checked("keep_withdrawn"),
                  },
                  { ifMatch: etag },
                ),
              ),
            )
          }
          onClose={() => ask(undefined)}
        >
          <TextArea required name="reason" label="Reason" hint="Kept in the audit trail." />
          {sample.lab_data && sample.lab_data_draft && (
            <>
              <Notice tone="caution" title="The withdrawn results leave the draft too">
                It keeps only the results that were entered since, and goes if there are none.
              </Notice>
              <Checkbox
                name="keep_withdrawn"
                label="Keep the withdrawn results in the draft"
                hint="They are then published again with it."
              />
            </>
          )}
        </FormDialog>
      )}
    </section>
  );
}

/** Why this person cannot publish, as far as that can be known before asking. */
function useObstacle(sample: Sample, { isHeld, ownWork }: OpenChecks): string | undefined {
  const { can, role } = useSession();
  if (!can("results.publish")) return `Your role is ${role}. Reviewers and admins publish and withdraw.`;
  if (sample.order_status_id === CANCELED) return "The order is canceled, so nothing can be published.";
  if (ownWork.length > 0)
    return "You worked on this sample, and the lab requires someone else to approve and publish it.";
  return isHeld ? "Publishing has to wait until the checks that hold it are settled." : undefined;
}
