import type { ReactNode } from "react";
import { Link } from "react-router";
import type { OwnSample, Sample } from "../api/client.ts";
import { withFieldLabels } from "../api/error-wording.ts";
import { LinkButton } from "../ui/button.tsx";
import { Messages } from "../ui/messages.tsx";
import { Notice } from "../ui/notice.tsx";
import { NEW_RULES_LIST, newRulesCause } from "./let-stand.tsx";
import { isLabSample } from "./use-sample.ts";

/** Why the published certificate no longer stands, if it does not. Only the lab is told the causes. */
export function Standing({ sample, action }: { sample: Sample | OwnSample; action?: ReactNode }): ReactNode {
  if (!isLabSample(sample)) {
    return (
      sample.suspended && (
        <Notice tone="fail" title="The lab has suspended this sample's certificate">
          Do not rely on it, or on any copy of it.{" "}
          {sample.awaiting_release
            ? "A new version awaits release."
            : "The lab will confirm, replace or withdraw it."}
        </Notice>
      )
    );
  }
  if (!sample.needs_reissue) return null;
  const causes = sample.reissue_causes.map(({ message }) => (
    <li key={message}>{withFieldLabels(message)}</li>
  ));
  return sample.suspended ? (
    <Notice tone="fail" title="The published certificate is suspended" action={action}>
      <ul>{causes}</ul>
      The client has no results, and is told not to rely on it. Put the cause right, reissue it or withdraw
      it.
    </Notice>
  ) : (
    <Notice tone="caution" title="The published certificate no longer matches the sample" action={action}>
      <ul>{causes}</ul>
      {sample.release?.state === "held"
        ? "Reissue it before the client gets it."
        : "It stays published until it is reissued or withdrawn."}
      {newRulesCause(sample) && (
        <p>
          A reviewer can also <Link to={NEW_RULES_LIST}>let it stand</Link>.
        </p>
      )}
    </Notice>
  );
}

/** Only the lab is told what holds a version. */
export function Held({ sample }: { sample: Sample | OwnSample }): ReactNode {
  if (!sample.awaiting_release) return null;
  if (!isLabSample(sample))
    return <Notice title="The lab has results that it has not released yet">{sample.hold_message}</Notice>;
  return (
    <Messages
      title="The published version is held, so the client does not have it"
      messages={sample.release?.reasons.map(({ message }) => message) ?? []}
      action={
        <LinkButton small to={`/orders/${sample.order_id}`}>
          Open the order
        </LinkButton>
      }
    />
  );
}
