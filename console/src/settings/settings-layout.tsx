import "./settings.css";
import type { ReactNode } from "react";
import { Navigate, NavLink, Outlet, useLocation, useNavigate } from "react-router";
import { useSession } from "../api/session.ts";
import { SECTIONS, type Section } from "./sections.ts";

function useSections(): Section[] {
  const { isLab, can } = useSession();
  return SECTIONS.filter(
    ({ audience, permission }) => (isLab || !audience) && (!permission || can(permission)),
  );
}

export function FirstSection(): ReactNode {
  return <Navigate replace to={useSections()[0]?.path ?? "/"} />;
}

export function SettingsLayout(): ReactNode {
  const sections = useSections();
  const groups = [...new Set(sections.map(({ group }) => group))].map(
    (name) => [name, sections.filter(({ group }) => group === name)] as const,
  );
  const navigate = useNavigate();
  const [, , current] = useLocation().pathname.split("/");

  return (
    <div className="settings">
      <nav aria-label="Settings">
        {groups.map(([name, members]) => (
          <div key={name}>
            <small>{name}</small>
            {members.map(({ path, label }) => (
              <NavLink key={path} to={`/settings/${path}`}>
                {label}
              </NavLink>
            ))}
          </div>
        ))}
        <select
          aria-label="Section of the settings"
          value={current}
          onChange={({ target }) => navigate(`/settings/${target.value}`)}
        >
          {groups.map(([name, members]) => (
            <optgroup key={name} label={name}>
              {members.map(({ path, label }) => (
                <option key={path} value={path}>
                  {label}
                </option>
              ))}
            </optgroup>
          ))}
        </select>
      </nav>
      <Outlet />
    </div>
  );
}
