// Rows as a write found them, and as it left them or would.

import type { ChangedField, ChangedRow, ChangedRows, Review, Text, Value } from "../../host/binary-operations.ts";
import { say } from "../words/translate.ts";
import { CellText } from "./cell-text.tsx";
import { t } from "./words.ts";

/** The whole preview of a write. */
export function ReviewView({ review: { lines = [], tables = [] } }: { review: Review }) {
  return (
    <div className="dbh-review">
      <Sentences lines={lines} />
      {tables.map((rows, place) => (
        <BeforeAfter key={place} rows={rows} isPlanned />
      ))}
    </div>
  );
}

export function Sentences({ lines }: { lines: Text[] }) {
  return (
    <div className="dbh-sentences">
      {lines.map((line, place) => (
        <p key={place}>{say(line)}</p>
      ))}
    </div>
  );
}

/** The first column, which usually names the row, and then those that changed: a wide table would hide them. */
function changesFirst({ columns, rows }: ChangedRows): number[] {
  const leads = (column: number) =>
    column === 0 || rows.some(({ fields }) => fields[column]?.before && fields[column].after);
  const places = [...columns.keys()];
  return [...places.filter(leads), ...places.filter((column) => !leads(column))];
}

export function BeforeAfter({ rows: changed, isPlanned }: { rows: ChangedRows; isPlanned?: boolean }) {
  const { table, columns, rows } = changed;
  // A preview has only the key and the columns that are set.
  const order = isPlanned ? [...columns.keys()] : changesFirst(changed);
  return (
    <div className="dbh-before-after">
      <strong>{table}</strong>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll it only with the focus. */}
      <div className="dbh-table" tabIndex={0}>
        <table aria-label={t("sample", { table })}>
          <thead>
            <tr>
              <th aria-label={t("event")} />
              {order.map((column) => (
                <th key={column}>{columns[column]}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ event, fields }, place) => (
              <tr key={place} data-event={event}>
                <td>
                  <span className="dbh-tag">{t(`${isPlanned ? "planned" : "event"}.${event}`)}</span>
                </td>
                {order.map((column) => (
                  <td key={column}>
                    <FieldView {...fields[column]} event={event} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function FieldView({ before, after, event }: ChangedField & Pick<ChangedRow, "event">) {
  if (!before && !after && event === "update") return <i className="dbh-null">{t("unchanged")}</i>;
  if (!before || !after) return <ValueView {...(before ?? after ?? { text: "" })} />;
  return (
    <>
      <del title={t("before")}>
        <ValueView {...before} marksEmpty />
      </del>
      {" → "}
      <ins title={t("after")}>
        <ValueView {...after} marksEmpty />
      </ins>
    </>
  );
}

function ValueView({ text, isCut, isExpression, marksEmpty }: Value & { marksEmpty?: boolean }) {
  if (isExpression) return <code title={t("expression")}>{text}</code>;
  if (text === "" && marksEmpty) return <i className="dbh-null">{t("empty")}</i>;
  return (
    <>
      <CellText text={text ?? null} />
      {isCut && <i className="dbh-null"> {t("startOnly")}</i>}
    </>
  );
}
