import { Image, Plus, Signature, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { DEFAULT_ACCENT } from "../../../../src/rules/palette.ts";
import { type Attachment, api, type Lab, pathOf } from "../../api/client.ts";
import { useAll, useApi } from "../../api/queries.ts";
import type { RecordField } from "../../records/record-kind.ts";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { Field, SelectField, TextField } from "../../ui/fields.tsx";
import { IMAGE_TYPES, UploadButton } from "../../ui/files/upload-button.tsx";
import { useDialog } from "../../ui/hooks/use-dialog.ts";
import { Card, Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { CustomFieldsCard } from "./custom-fields-card.tsx";
import { LabForm } from "./lab-form.tsx";

const WORDING: RecordField<Lab>[] = [
  {
    name: "accent_color",
    label: "Accent color",
    control: (_, value) => <ColorField initial={String(value ?? "")} />,
  },
  { name: "accreditation", label: "Accreditation", type: "paragraph" },
  { name: "disclaimer", label: "Disclaimer", type: "paragraph" },
];

export function CertificatesPage(): ReactNode {
  const { dialog, show, close } = useDialog();
  const { data: people } = useAll("listPeople", {});

  const addSignature = (): void =>
    show(
      <FormDialog
        title="Add a signature"
        description="It replaces any earlier image for the same name."
        submit="Upload"
        success="Uploaded"
        action={(values) =>
          api.uploadSignature({
            signatory_name: values.text("signatory_name"),
            person_id: Number(values.text("person_id")) || undefined,
            file: values.file("file"),
          })
        }
        onClose={close}
      >
        <TextField name="signatory_name" label="Signatory" hint="The name as results give it." required />
        <SelectField
          name="person_id"
          label="Belongs to"
          hint="It prints when this person approves or publishes, even after a change of name."
          blank="Its present owner, or the person of that name"
          options={people?.map(({ id, name, email }) => ({ value: id, label: `${name} (${email})` }))}
        />
        <TextField
          name="file"
          label="Image"
          hint="PNG or JPEG, on white or clear."
          type="file"
          accept={IMAGE_TYPES}
          required
        />
      </FormDialog>,
    );

  function artwork(file: Attachment): ReactNode {
    const what = file.signatory_name
      ? `the signature of ${file.signatory_name}`
      : `the ${file.kind.replace("_", " ")}`;
    const owner = people?.find(({ id }) => id === file.person_id);
    const remove = (): void =>
      show(
        <FormDialog
          title={`Remove ${what}?`}
          description="Certificates already published keep it."
          submit="Remove"
          success="Removed"
          danger
          action={() => api.removeLabFile({ file_id: file.id })}
          onClose={close}
        />,
      );
    return (
      <div key={file.id} className="artwork-row">
        <img className="artwork" src={pathOf(file.url)} alt={what} />
        <div>
          <strong>{file.signatory_name}</strong>
          <small>{file.filename}</small>
          {file.signatory_name && people && (
            <small>
              {owner
                ? `Belongs to ${owner.name} (${owner.email})`
                : "Belongs to nobody here. Add it again to choose its owner."}
            </small>
          )}
        </div>
        <Button variant="ghost" icon={Trash2} aria-label={`Remove ${what}`} onClick={remove} />
      </div>
    );
  }

  return (
    <Page
      title="Certificates"
      description="The look of new certificates. Those already published stay as they are."
    >
      <Loaded query={useApi("getLab", {})}>
        {({ lab }) => (
          <>
            <Card
              title="Logo"
              description="PNG or JPEG."
              actions={
                <UploadButton accept={IMAGE_TYPES} upload={(file) => api.uploadLogo({ file })}>
                  {lab.logo ? "Replace logo" : "Upload logo"}
                </UploadButton>
              }
            >
              {lab.logo ? (
                artwork(lab.logo)
              ) : (
                <Empty icon={Image} title="No logo">
                  Certificates show the lab's name alone.
                </Empty>
              )}
            </Card>
            <Card
              title="Accreditation mark"
              description="PNG or JPEG. It prints beside the lab's name, so follow your accreditation body's rules for its use."
              actions={
                <UploadButton accept={IMAGE_TYPES} upload={(file) => api.uploadAccreditationMark({ file })}>
                  {lab.accreditation_mark ? "Replace mark" : "Upload mark"}
                </UploadButton>
              }
            >
              {lab.accreditation_mark && artwork(lab.accreditation_mark)}
            </Card>
            <Card
              title="Signatures"
              description="Each prints where its owner approved or published the results, or where they came from an API key that may sign in that name."
              actions={
                <Button small icon={Plus} onClick={addSignature}>
                  Add signature
                </Button>
              }
            >
              {lab.signatures.length > 0 ? (
                lab.signatures.map(artwork)
              ) : (
                <Empty icon={Signature} title="No signatures">
                  Certificates show the signatory's name alone.
                </Empty>
              )}
            </Card>
            <Card title="Color and wording">
              <LabForm fields={WORDING} layout="stack" />
            </Card>
            <CustomFieldsCard lab={lab} />
          </>
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}

function ColorField({ initial }: { initial: string }): ReactNode {
  const [color, setColor] = useState(initial);
  return (
    <Field name="accent_color" label="Accent color" hint="Leave it empty for the standard blue.">
      {(control) => (
        <div className="color">
          <input
            type="color"
            aria-label="Pick a color"
            value={/^#[0-9a-f]{6}$/i.test(color) ? color : DEFAULT_ACCENT}
            onChange={({ target }) => setColor(target.value)}
          />
          <input
            {...control}
            placeholder={DEFAULT_ACCENT}
            value={color}
            onChange={({ target }) => setColor(target.value)}
          />
        </div>
      )}
    </Field>
  );
}
