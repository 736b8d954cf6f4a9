import { Ellipsis, type LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";

interface MenuProps {
  label: string;
  /** In place of the button with three dots. */
  trigger?: ReactNode;
  children: ReactNode;
}

export function Menu({ label, trigger, children }: MenuProps): ReactNode {
  return (
    // A modal menu would inject a style sheet, which the content security policy forbids.
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        {trigger ?? <Button variant="ghost" icon={Ellipsis} aria-label={label} />}
      </DropdownMenu.Trigger>
      <DropdownMenu.Content className="menu" align="end" sideOffset={4} collisionPadding={8}>
        {children}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}

interface ItemProps {
  icon?: LucideIcon;
  danger?: boolean;
  onSelect(): void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, danger, onSelect, children }: ItemProps): ReactNode {
  return (
    <DropdownMenu.Item className={danger ? "menu-item danger" : "menu-item"} onSelect={onSelect}>
      {Icon && <Icon />}
      {children}
    </DropdownMenu.Item>
  );
}
