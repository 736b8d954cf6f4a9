import { type ReactNode, useEffect, useState } from "react";
import { Link, useSearchParams } from "react-router";
import { api, type Output } from "../api/client.ts";
import { useSessionQuery } from "../api/session.ts";
import { SelectField, TextField } from "../ui/fields.tsx";
import { Form, type FormValues } from "../ui/form.tsx";
import { CodeField } from "./code-field.tsx";
import { EMAIL, PASSWORD } from "./credentials.ts";
import { Doorway } from "./doorway.tsx";
import { enter, leaveFor } from "./enter.ts";

export function SignInPage(): ReactNode {
  const next = useSearchParams()[0].get("next");
  const [choices, setChoices] = useState<Output<"signIn">["choices"]>([]);
  const [needsCode, setNeedsCode] = useState(false);
  const isSignedIn = Boolean(useSessionQuery().data);
  useEffect(() => {
    if (isSignedIn) leaveFor(next);
  }, [isSignedIn, next]);

  async function signIn(values: FormValues): Promise<void> {
    const answer = await api.signIn({
      email: values.text("email"),
      password: values.text("password"),
      person_id: Number(values.text("person_id")) || undefined,
      code: values.text("code"),
    });
    if (answer.session) await enter(next);
    setNeedsCode(answer.needs_code);
    if (!answer.needs_code) setChoices(answer.choices);
  }

  function forget(): void {
    setChoices([]);
    setNeedsCode(false);
  }

  return (
    <Doorway title="Sign in to Assay" footer={<Link to="/forgot-password">Forgot your password?</Link>}>
      <Form action={signIn} submit="Sign in">
        <TextField {...EMAIL} autoFocus onChange={forget} />
        <TextField {...PASSWORD} label="Password" onChange={forget} />
        {choices.length > 0 && (
          <SelectField
            name="person_id"
            label="Organization"
            hint="You have an account in each of these."
            autoFocus
            onChange={() => setNeedsCode(false)}
            options={choices.map(({ person_id, organisation_name: name, lab_name }) => ({
              value: person_id,
              label: name === lab_name ? name : `${name}, at ${lab_name}`,
            }))}
          />
        )}
        {needsCode && <CodeField autoFocus />}
      </Form>
    </Doorway>
  );
}
