import type { RouteObject } from "react-router";

/** The pages that need no session. */
export const signInRoutes: RouteObject[] = [
  { path: "sign-in", element: null },
  { path: "set-password", element: null },
];
