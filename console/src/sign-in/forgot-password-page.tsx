import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { api } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { TextField } from "../ui/fields.tsx";
import { Form, type FormValues } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { Loaded } from "../ui/states.tsx";
import { EMAIL } from "./credentials.ts";
import { Doorway } from "./doorway.tsx";

export function ForgotPasswordPage(): ReactNode {
  const mail = useApi("getMail", {});
  const [asked, setAsked] = useState<string>();

  async function ask(values: FormValues): Promise<void> {
    await api.forgotPassword({ email: values.text("email") });
    setAsked(values.text("email"));
  }

  return (
    <Doorway title="Forgot your password?" footer={<Link to="/sign-in">Back to sign in</Link>}>
      <Loaded query={mail}>
        {({ enabled }) => {
          if (!enabled)
            return <Notice title="Mail is off">Ask your admin for a link to set a new password.</Notice>;
          return asked ? (
            <Notice urgent tone="pass" title="Check your email">
              If {asked} has a password here, a link to replace it is on its way. It works for 24 hours.
            </Notice>
          ) : (
            <Form action={ask} submit="Email me a link" guarded={false}>
              <TextField {...EMAIL} autoFocus />
            </Form>
          );
        }}
      </Loaded>
    </Doorway>
  );
}
