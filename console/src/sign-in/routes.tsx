import type { RouteObject } from "react-router";
import { SetPasswordPage } from "./set-password-page.tsx";
import { SignInPage } from "./sign-in-page.tsx";

/** The pages that need no session. */
export const signInRoutes: RouteObject[] = [
  { path: "sign-in", element: <SignInPage /> },
  { path: "set-password", element: <SetPasswordPage /> },
];
