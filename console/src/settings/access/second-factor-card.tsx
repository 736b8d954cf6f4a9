import type { ReactNode } from "react";
import { api, type Output } from "../../api/client.ts";
import { useSession } from "../../api/session.ts";
import { ProofFields, proofIn } from "../../sign-in/proof-fields.tsx";
import { RecoveryCodes } from "../../sign-in/recovery-codes.tsx";
import { Button, LinkButton } from "../../ui/button.tsx";
import { counted } from "../../ui/counted.ts";
import { Dialog, FormDialog } from "../../ui/dialog.tsx";
import { useDialog } from "../../ui/hooks/use-dialog.ts";
import { Card } from "../../ui/page.tsx";

export function SecondFactorCard(): ReactNode {
  const { person, recovery_codes_left } = useSession();
  const { dialog, show, close } = useDialog();

  if (!person.has_second_factor) {
    return (
      <Card
        title="Second factor"
        description="Off. Your password alone signs you in."
        actions={<LinkButton to="/second-factor">Set up</LinkButton>}
      />
    );
  }

  const showCodes = ({ recovery_codes }: Output<"replaceRecoveryCodes">): void =>
    show(
      <Dialog title="Your new recovery codes" onClose={close}>
        <RecoveryCodes codes={recovery_codes} onDone={close} />
      </Dialog>,
    );

  const replaceCodes = (): void =>
    show(
      <FormDialog
        title="Make new recovery codes?"
        description="Your earlier ones stop working."
        submit="Make codes"
        action={(values) => api.replaceRecoveryCodes(proofIn(values))}
        onDone={showCodes}
        onClose={close}
      >
        <ProofFields person={person} />
      </FormDialog>,
    );

  const turnOff = (): void =>
    show(
      <FormDialog
        title="Turn your second factor off?"
        submit="Turn off"
        success="Second factor turned off"
        danger
        action={(values) => api.removeSecondFactor(proofIn(values))}
        onClose={close}
      >
        <ProofFields person={person} />
      </FormDialog>,
    );

  return (
    <Card
      title="Second factor"
      description={`On, with ${counted(recovery_codes_left, "recovery code")} left.`}
    >
      <div className="row">
        <LinkButton to="/second-factor">Move to another phone</LinkButton>
        <Button onClick={replaceCodes}>New recovery codes</Button>
        <Button onClick={turnOff}>Turn off</Button>
      </div>
      {dialog}
    </Card>
  );
}
