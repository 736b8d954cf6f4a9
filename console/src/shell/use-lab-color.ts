import { useLayoutEffect } from "react";
import { inkOnDark, paletteOf } from "../../../src/rules/palette.ts";

/** Gives links, buttons and the focus ring the lab's color, for as long as the caller is shown. */
export function useLabColor(color: string | null | undefined): void {
  useLayoutEffect(() => {
    if (!color) return;
    const { style } = document.documentElement;
    const inks = Object.entries({ "--lab-ink": paletteOf(color).ink, "--lab-ink-on-dark": inkOnDark(color) });
    for (const [name, ink] of inks) style.setProperty(name, ink);
    return () => {
      for (const [name] of inks) style.removeProperty(name);
    };
  }, [color]);
}
