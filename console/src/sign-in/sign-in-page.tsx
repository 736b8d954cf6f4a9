import { type ReactNode, useEffect, useState } from "react";
import { useSearchParams } from "react-router";
import { api, type Output } from "../api/client.ts";
import { useSessionQuery } from "../api/session.ts";
import { SelectField, TextField } from "../ui/fields.tsx";
import { Form, type FormValues } from "../ui/form.tsx";
import { Doorway } from "./doorway.tsx";
import { enter, leaveFor } from "./enter.ts";

export function SignInPage(): ReactNode {
  const next = useSearchParams()[0].get("next");
  const [choices, setChoices] = useState<Output<"signIn">["choices"]>([]);
  const isSignedIn = Boolean(useSessionQuery().data);
  useEffect(() => {
    if (isSignedIn) leaveFor(next);
  }, [isSignedIn, next]);

  async function signIn(values: FormValues): Promise<void> {
    const answer = await api.signIn({
      email: values.text("email"),
      password: values.text("password"),
      person_id: Number(values.text("person_id")) || undefined,
    });
    if (answer.session) await enter(next);
    setChoices(answer.choices);
  }

  const forget = (): void => setChoices([]);
  return (
    <Doorway title="Sign in to Assay" footer="Forgot your password? Ask your admin for a link.">
      <Form action={signIn} submit="Sign in">
        <TextField
          name="email"
          label="Email"
          inputMode="email"
          autoComplete="username"
          autoCapitalize="none"
          required
          autoFocus
          onChange={forget}
        />
        <TextField
          name="password"
          label="Password"
          type="password"
          autoComplete="current-password"
          required
          onChange={forget}
        />
        {choices.length > 0 && (
          <SelectField
            name="person_id"
            label="Organisation"
            hint="You have an account in each of these."
            autoFocus
            options={choices.map(({ person_id, organisation_name: name, lab_name }) => ({
              value: person_id,
              label: name === lab_name ? name : `${name}, at ${lab_name}`,
            }))}
          />
        )}
      </Form>
    </Doorway>
  );
}
