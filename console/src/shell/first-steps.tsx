import "./first-steps.css";
import { Circle, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { Card } from "../ui/page.tsx";

/** A new lab's checklist, until its first order. */
export function FirstSteps(): ReactNode {
  const { isLab, can } = useSession();
  const { data } = useApi("listOrders", { limit: 1 }, { enabled: isLab && can("settings.manage") });
  return data?.orders.length === 0 && <Checklist />;
}

function Checklist(): ReactNode {
  const { lab } = useSession();
  const sets = useApi("listLimitSets", { limit: 1 }).data?.limit_sets;
  const packages = useApi("listTestPackages", { limit: 1 }).data?.test_packages;
  const clients = useApi("listClients", { limit: 1 }).data?.clients;
  // biome-ignore format: a table
  const steps = [
    { to: "/settings/profile", label: "Fill in the lab's profile", done: lab.license_number ?? lab.address_line_1,
      why: "Its license number and address go on every certificate." },
    { to: "/settings/limits", label: "Add your state's limits", done: sets?.length,
      why: "Results pass or fail by a limit set." },
    { to: "/settings/packages", label: "Make a test package", done: packages?.length,
      why: "It names the tests that are ordered together, and their limit sets." },
    { to: "/clients", label: "Add a client", done: clients?.length,
      why: "Every order belongs to one." },
    { to: "/orders/new", label: "Take the first order", done: false,
      why: "Then receive it, enter its results and publish them." },
  ];
  return (
    <Card title="Set up your lab">
      <ol className="first-steps">
        {steps.map(({ to, label, why, done }) => (
          <li key={to}>
            {done ? <CircleCheck className="done" role="img" aria-label="Done" /> : <Circle />}
            <div>
              <Link to={to}>{label}</Link>
              <small>{why}</small>
            </div>
          </li>
        ))}
      </ol>
    </Card>
  );
}
