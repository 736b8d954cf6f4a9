import { EndedLimitsInUse } from "../settings/testing/ended-limits.tsx";
import "./shell.css";
import { BookOpen, ChevronsUpDown, LogOut, Menu as MenuIcon, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, NavLink, Outlet, ScrollRestoration } from "react-router";
import { pathOf } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { RestoreNotice } from "../recovery/restore-notice.tsx";
import { SearchButton } from "../search/palette.tsx";
import { Button } from "../ui/button.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import mark from "./mark.svg";
import { placesFor } from "./places.ts";
import { useLabColor } from "./use-lab-color.ts";
import { useSignOut } from "./use-sign-out.tsx";

export function Shell(): ReactNode {
  const session = useSession();
  const portal = session.isLab ? null : session.lab;
  useLabColor(portal?.accent_color);
  const [unfolded, setUnfolded] = useState(false);
  return (
    <div className="shell">
      <a className="skip-link" href="#main">
        Skip to the page
      </a>
      <header className="sidebar" data-unfolded={unfolded}>
        <Link className="brand" to="/">
          {portal?.logo ? (
            <img className="logo" src={pathOf(portal.logo.url)} alt="" />
          ) : (
            <img src={mark} alt="" />
          )}
          <span>
            <strong>{session.organisation_name}</strong>
            {!session.isLab && <small>{session.lab.name}</small>}
          </span>
        </Link>
        <SearchButton />
        <div className="fold">
          <Button
            variant="ghost"
            icon={unfolded ? X : MenuIcon}
            aria-label="Menu"
            aria-expanded={unfolded}
            onClick={() => setUnfolded(!unfolded)}
          />
        </div>
        <nav className="places" aria-label="Main">
          {placesFor(session).map(({ to, label, icon: Icon }) => (
            <NavLink key={to} to={to} onClick={() => setUnfolded(false)}>
              <Icon />
              {label}
            </NavLink>
          ))}
        </nav>
        <Account />
      </header>
      <main id="main" tabIndex={-1}>
        {session.isLab && session.can("settings.manage") && <EndedLimitsInUse />}
        {session.isLab && session.can("accounts.manage") && <RestoreNotice />}
        <Outlet />
      </main>
      <ScrollRestoration />
    </div>
  );
}

function Account(): ReactNode {
  const { person } = useSession();
  const { begin, question } = useSignOut();
  const trigger = (
    <button type="button" className="account">
      <span>
        <strong>{person.name}</strong>
        <small>{person.role}</small>
      </span>
      <ChevronsUpDown />
    </button>
  );
  return (
    <>
      <Menu label="Account" trigger={trigger}>
        <MenuItem icon={BookOpen} onSelect={() => open("/docs")}>
          API reference
        </MenuItem>
        <MenuItem icon={LogOut} onSelect={begin}>
          Sign out
        </MenuItem>
      </Menu>
      {question}
    </>
  );
}
