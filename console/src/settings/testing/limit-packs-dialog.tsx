import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import { api, type LimitPack } from "../../api/client.ts";
import { useApi } from "../../api/queries.ts";
import { Badge } from "../../ui/badge.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { SelectField } from "../../ui/fields.tsx";
import { Notice } from "../../ui/notice.tsx";
import { type Column, Table, withNote } from "../../ui/table.tsx";
import { Time } from "../../ui/time.tsx";

const COLUMNS: Column<LimitPack["tables"][number]>[] = [
  {
    header: "Table",
    cell: ({ category, citation }) => withNote(CATEGORIES[category].title, citation),
  },
  {
    header: "Read in",
    cell: ({ source, second_hand }) =>
      withNote(second_hand && <Badge tone="caution">Second-hand</Badge>, source),
  },
  {
    header: "Known to",
    align: "right",
    cell: ({ known_to, valid_until }) => (
      <div className="nowrap">
        {known_to ? <Time value={known_to} /> : "Undated"}
        {valid_until && (
          <small>
            Ends <Time value={valid_until} />
          </small>
        )}
      </div>
    ),
  },
];

export function LimitPacksDialog({ onClose }: { onClose(): void }): ReactNode {
  const navigate = useNavigate();
  const packs = useApi("listLimitPacks", {}, { staleTime: 600_000 }).data?.limit_packs ?? [];
  const [id, setId] = useState("");
  const pack = packs.find((each) => each.id === id);
  return (
    <FormDialog
      wide
      guarded={false}
      title="Load state or federal limits"
      description="The pack is copied into a new limit set, which is yours to check and keep up to date."
      submit="Load as a limit set"
      action={() => api.loadLimitPack({ id })}
      onDone={({ limit_set }) => navigate(`/settings/limits/${limit_set.id}`)}
      onClose={onClose}
    >
      <SelectField
        name="id"
        label="State and product"
        blank="Choose…"
        options={packs.map((each) => ({ value: each.id, label: each.name }))}
        value={id}
        onChange={({ target }) => setId(target.value)}
        required
      />
      {pack && (
        <>
          <Notice tone="caution" title={pack.notice}>
            <p>It lacks:</p>
            <ul>
              {pack.lacks.map((text) => (
                <li key={text}>{text}</li>
              ))}
            </ul>
          </Notice>
          <Table
            label="The pack's tables"
            columns={COLUMNS}
            rows={pack.tables}
            rowKey={({ citation, category, source }) => `${citation} ${category} ${source}`}
          />
        </>
      )}
    </FormDialog>
  );
}
