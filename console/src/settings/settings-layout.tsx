import "./settings.css";
import { type ReactNode, useEffect, useRef } from "react";
import { Navigate, NavLink, Outlet, useLocation } from "react-router";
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
  const { pathname } = useLocation();
  const nav = useRef<HTMLElement>(null);

  // On a narrow screen the sections are one row, which scrolls.
  useEffect(() => {
    const current = nav.current?.querySelector<HTMLElement>("[aria-current]");
    if (pathname && current) nav.current?.scrollTo({ left: current.offsetLeft - 96 });
  }, [pathname]);

  return (
    <div className="settings">
      <nav ref={nav} aria-label="Settings">
        {[...new Set(sections.map(({ group }) => group))].map((name) => (
          <div key={name}>
            <small>{name}</small>
            {sections
              .filter(({ group }) => group === name)
              .map(({ path, label }) => (
                <NavLink key={path} to={`/settings/${path}`}>
                  {label}
                </NavLink>
              ))}
          </div>
        ))}
      </nav>
      <Outlet />
    </div>
  );
}
