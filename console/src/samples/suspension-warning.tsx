import { type ReactNode, useEffect, useState } from "react";
import { consent } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { Button } from "../ui/button.tsx";
import { counted } from "../ui/counted.ts";
import { Dialog } from "../ui/dialog.tsx";

interface PendingSuspension {
  sampleIds: string[];
  answer(agrees: boolean): void;
}

/** Each name costs a request. */
const MOST_NAMED = 20;

/** Asks before any write that would suspend a certificate. Mounted once for the console. */
export function SuspensionWarning(): ReactNode {
  const [waiting, setWaiting] = useState<PendingSuspension[]>([]);
  useEffect(() => {
    consent.toSuspend = (sampleIds) =>
      new Promise((answer) => setWaiting((before) => [...before, { sampleIds, answer }]));
  }, []);
  const [question] = waiting;
  if (!question) return null;

  function reply(agrees: boolean): void {
    question?.answer(agrees);
    setWaiting((before) => before.filter((each) => each !== question));
  }

  return (
    <Dialog
      title={`This suspends ${counted(question.sampleIds.length, "certificate")}`}
      description="The client and the public page lose the results at once, and are told not to rely on them. That lasts until the cause is put right, a new version is released, or you withdraw."
      onClose={() => reply(false)}
    >
      <ul>
        {question.sampleIds.map((id, at) => (
          <li key={id}>
            <span className="figures">{id}</span> {at < MOST_NAMED && <SampleName id={id} />}
          </li>
        ))}
      </ul>
      <div className="form-actions">
        <Button onClick={() => reply(false)}>Go back</Button>
        <Button variant="danger" onClick={() => reply(true)}>
          Save and suspend
        </Button>
      </div>
    </Dialog>
  );
}

function SampleName({ id }: { id: string }): ReactNode {
  return useApi("getSample", { sample_id: id }).data?.sample.name;
}
