import { CircleAlert, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useRouteError } from "react-router";
import { Button, LinkButton } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";

export function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty
        icon={SearchX}
        title="There is no such page"
        action={<LinkButton to="/">Go to the start</LinkButton>}
      >
        Check the address, and that you are signed in to the right organization.
      </Empty>
    </Page>
  );
}

/** Also shown when a tab that stayed open during an upgrade requests a script that no longer exists. */
export function Crash(): ReactNode {
  const error = useRouteError();
  return (
    <Page title="Something went wrong">
      <Empty
        icon={CircleAlert}
        title="This page could not be shown"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        {error instanceof Error ? error.message : "Reload to try again."}
      </Empty>
    </Page>
  );
}
