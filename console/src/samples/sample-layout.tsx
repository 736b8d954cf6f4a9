import type { ReactNode } from "react";
import { Outlet, useParams } from "react-router";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { SampleContext, useSampleQuery } from "./use-sample.ts";

export function SampleLayout(): ReactNode {
  const { id = "" } = useParams();
  const tabs = [
    { to: `/samples/${id}`, label: "Overview", end: true },
    { to: `/samples/${id}/results`, label: "Enter results" },
    { to: `/samples/${id}/review`, label: "Review" },
  ];
  return (
    <Loaded key={id} query={useSampleQuery(id)}>
      {(read) => (
        <SampleContext value={read}>
          <Page title={read.sample.name}>
            <Tabs label="Sample" tabs={tabs} />
            <Outlet />
          </Page>
        </SampleContext>
      )}
    </Loaded>
  );
}
