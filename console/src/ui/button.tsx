import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Link, type LinkProps } from "react-router";
import { pathOf } from "../api/client.ts";

interface Look {
  variant?: "primary" | "secondary" | "ghost" | "danger";
  small?: boolean;
  icon?: LucideIcon;
}

type ButtonProps = Look & Omit<ComponentProps<"button">, "className"> & { busy?: boolean };

/** A button with only an icon needs an `aria-label`. */
export function Button({ variant, small, icon, busy, children, onClick, ...rest }: ButtonProps): ReactNode {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button
      type="button"
      className={classOf({ variant, small }, children)}
      title={rest["aria-label"]}
      aria-busy={busy}
      // Disabling a busy button would drop the keyboard's focus.
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {Icon && <Icon className={busy ? "spin" : undefined} />}
      {children}
    </button>
  );
}

export function LinkButton({ variant, small, icon: Icon, children, ...rest }: Look & LinkProps): ReactNode {
  return (
    <Link className={classOf({ variant, small }, children)} {...rest}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

type FileButtonProps = Look & Omit<ComponentProps<"a">, "href"> & { url: string };

/** Opens a link that the API gave in a new tab, or with `download` saves it. */
export function FileButton({
  url,
  variant,
  small,
  icon: Icon,
  children,
  ...rest
}: FileButtonProps): ReactNode {
  return (
    <a
      className={classOf({ variant, small }, children)}
      href={pathOf(url)}
      target={rest.download ? undefined : "_blank"}
      title={rest["aria-label"]}
      rel="noreferrer"
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </a>
  );
}

function classOf({ variant = "secondary", small }: Look, children: ReactNode): string {
  return ["button", variant, small && "compact", !children && "square"].filter(Boolean).join(" ");
}
