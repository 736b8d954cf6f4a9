import type { ReactNode } from "react";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { Messages } from "../ui/messages.tsx";
import { Notice } from "../ui/notice.tsx";
import { Loaded } from "../ui/states.tsx";

/** What would stop these results from being filed, for a lab that has a regulator. */
export function Filing({ sampleId }: { sampleId: string }): ReactNode {
  const state = useSession().lab.regulator?.toUpperCase();
  const query = useApi(
    "getRegulatorReport",
    { sample_id: sampleId, draft: true },
    { enabled: Boolean(state) },
  );
  if (!state) return null;
  return (
    <Loaded query={query}>
      {({ report }) => {
        // Leaves out the blocker that the sample is unpublished, since this page is about to publish it.
        const messages = report.blockers
          .filter(({ code }) => code !== "not_published")
          .map(({ message }) => message);
        return messages.length === 0 ? (
          <Notice tone="pass" title={`Nothing stops the filing with the regulator (${state})`} />
        ) : (
          <Messages
            tone="caution"
            title={`What would stop the filing with the regulator (${state})`}
            messages={messages}
          />
        );
      }}
    </Loaded>
  );
}
