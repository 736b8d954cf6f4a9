import { type ReactNode, useState } from "react";
import type { Person } from "../../api/client.ts";
import { SelectField } from "../../ui/fields.tsx";

type Role = Person["role"];

export const ROLE_LABELS: Record<Role, string> = {
  viewer: "Viewer",
  analyst: "Analyst",
  reviewer: "Reviewer",
  admin: "Admin",
};

const LAB_ROLES: Partial<Record<Role, string>> = {
  viewer: "Reads everything, and changes nothing.",
  analyst: "Takes orders and enters results, but cannot publish them.",
  reviewer: "Does what an analyst does, and publishes or withdraws results.",
  admin: "Does everything, and manages settings, people and keys.",
};

const CLIENT_ROLES: Partial<Record<Role, string>> = {
  viewer: "Reads orders and published results.",
  admin: "Also places orders, and manages people, keys and webhooks.",
};

export function RoleField({ isLab, initial }: { isLab: boolean; initial: Role }): ReactNode {
  const roles = isLab ? LAB_ROLES : CLIENT_ROLES;
  const [role, setRole] = useState(initial);
  return (
    <SelectField
      name="role"
      label="Role"
      hint={roles[role]}
      value={role}
      onChange={({ target }) => setRole(target.value as Role)}
      options={Object.keys(roles).map((value) => ({ value, label: ROLE_LABELS[value as Role] }))}
    />
  );
}
