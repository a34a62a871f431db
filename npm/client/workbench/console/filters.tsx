// The conditions on a table's rows, and the form that adds one.

import { type FormEvent, useState } from "react";
import type { ColumnOutline, Filter } from "../../../host/binary-operations.ts";
import { Button, IconButton } from "../../controls/buttons.tsx";
import { Select, TextInput } from "../../controls/inputs.tsx";
import { t } from "./words.ts";

const comparisons = { "=": "=", "<>": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥" };

const testLabels = (): Record<string, string> => ({
  ...comparisons,
  contains: t("filter.contains"),
  null: t("filter.null"),
  notNull: t("filter.notNull"),
});

const takesValue = (test: string) => test !== "null" && test !== "notNull";

export function Filters(props: { columns: ColumnOutline[]; filters: Filter[]; onChange(filters: Filter[]): void }) {
  const { columns, filters, onChange } = props;
  const [draft, setDraft] = useState<Filter>({ column: columns[0]?.name ?? "", test: "=", value: "" });
  const labels = testLabels();
  function add(event: FormEvent): void {
    event.preventDefault();
    onChange([...filters, draft]);
    setDraft({ ...draft, value: "" });
  }

  return (
    <form className="dbh-console-bar dbh-filters" aria-label={t("filters")} onSubmit={add}>
      <Select
        aria-label={t("filter.column")}
        options={columns.map(({ name }) => [name, name])}
        value={draft.column}
        onChange={(column) => setDraft({ ...draft, column })}
      />
      <Select
        aria-label={t("filter.test")}
        options={Object.entries(labels)}
        value={draft.test}
        onChange={(test) => setDraft({ ...draft, test })}
      />
      <TextInput
        aria-label={t("filter.value")}
        placeholder={t("filter.value")}
        disabled={!takesValue(draft.test)}
        value={draft.value}
        onChange={(value) => setDraft({ ...draft, value })}
      />
      <Button type="submit">{t("filter.add")}</Button>
      {filters.map(({ column, test, value }, place) => {
        const filter = `${column} ${labels[test]}${takesValue(test) ? ` “${value}”` : ""}`;
        return (
          <IconButton
            key={place}
            icon="close"
            label={t("filter.remove", { filter })}
            onClick={() => onChange(filters.toSpliced(place, 1))}
          >
            <span className="dbh-cut">{filter}</span>
          </IconButton>
        );
      })}
    </form>
  );
}
