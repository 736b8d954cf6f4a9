import type { ReactNode } from "react";
import { useApi } from "../api/queries.ts";
import { Notice } from "../ui/notice.tsx";
import { Card, Facts, Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";

export function BackupsPage(): ReactNode {
  const service = useApi("getService", {});
  return (
    <Page
      title="Backups"
      description="Assay backs up every night and before every upgrade, and checks what it wrote."
    >
      <Loaded query={service}>
        {({ backups: { place, last_good, problems } }) => (
          <>
            {place === null && (
              <Notice tone="caution" title="Nightly backups are off">
                Whoever runs Assay backs it up in another way. Ask them when a restore was last tried.
              </Notice>
            )}
            {problems.map(({ code, message }) => (
              <Notice key={code} tone={code === "same_disk" ? "caution" : "fail"}>
                {message}
              </Notice>
            ))}
            <Card title="The last good backup">
              <Facts
                facts={[
                  ["Made", last_good ? <Time key="made" value={last_good.date_created} /> : "None yet"],
                  ["Kept in", last_good?.place],
                  ["The next goes to", place !== last_good?.place && place],
                ]}
              />
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}
