// A query in the conversation.

import { memo, useMemo } from "react";
import { CopyButton } from "../controls/buttons.tsx";
import { Disclosure } from "../controls/disclosure.tsx";
import { Icon } from "../controls/icon.tsx";
import { Busy, Failure } from "../controls/notices.tsx";
import type { ToolCall } from "../dsh.tsx";
import { duration, t } from "../words/translate.ts";
import { toClipboardText } from "./clipboard-text.ts";
import { type Closing, isNumeric, readResult, splitFailure, type Table } from "./result-text.ts";

export function ResultView({ args, result }: ToolCall) {
  const title = t("result.query");
  const { source, sql, ...others } = readArguments(args);
  const { failure, results } = result?.isError
    ? splitFailure(result.text)
    : { failure: "", results: result?.text ?? "" };
  const { heading, parts } = useMemo(() => readResult(results), [results]);

  const summary = (
    <>
      <Icon name="database" size={14} />
      <span>{title}</span>
      <small className="dbh-grow dbh-cut" title={heading}>
        {source}
      </small>
      {!result && <Busy>{t("result.running")}</Busy>}
      {result?.milliseconds !== undefined && <small>{duration(result.milliseconds)}</small>}
    </>
  );
  return (
    <section className="dbh dbh-result" aria-label={title}>
      <Disclosure summary={summary} startsOpen>
        <div className="dbh-result-body">
          {sql && (
            <div className="dbh-sql">
              <pre>{sql}</pre>
              <CopyButton text={sql} label={t("result.copySql")} />
            </div>
          )}
          {Object.keys(others).length > 0 && (
            <small>
              {Object.entries(others)
                .map((pair) => pair.join(": "))
                .join(" · ")}
            </small>
          )}
          <Failure text={failure} />
          {failure && results && <small>{t("result.before")}</small>}
          {parts.map((part, place) => {
            if ("table" in part) return <Rows key={place} table={part.table} />;
            if ("notice" in part) return <Notice key={place} text={part.notice} />;
            if ("line" in part)
              return <small key={place}>{part.line === "committed" ? t("result.committed") : part.line}</small>;
            const before = parts[place - 1];
            return (
              <ClosingLine
                key={place}
                closing={part.closing}
                table={before && "table" in before ? before.table : undefined}
              />
            );
          })}
        </div>
      </Disclosure>
    </section>
  );
}

/** Each as text. The model wrote them, so they may be anything. */
function readArguments(json = "{}"): Record<string, string> {
  try {
    const entries = Object.entries(JSON.parse(json));
    return Object.fromEntries(
      entries.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]),
    );
  } catch {
    return {};
  }
}

const Rows = memo(({ table }: { table: Table }) => {
  const alignments = table.columns.map((_, column) => (isNumeric(table, column) ? "dbh-number" : undefined));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard can do only with the focus.
    <div className="dbh-table" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {table.columns.map((name, column) => (
              <th key={column} className={alignments[column]}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map((row, place) => (
            <tr key={place}>
              {row.map((cell, column) => (
                <td key={column} className={alignments[column]}>
                  {cell ?? <i className="dbh-null">NULL</i>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
});

function Notice({ text }: { text: string }) {
  return (
    <small className="dbh-notice">
      <span className="dbh-tag">{t("result.notice")}</span>
      <span lang="en">{text}</span>
    </small>
  );
}

function ClosingLine({ closing, table }: { closing: Closing; table?: Table }) {
  const { text, rows, affected, insertId, isTruncated, remarks } = closing;
  const facts = [
    rows !== undefined && t("result.rows", { count: rows }),
    affected !== undefined && t("result.affected", { count: affected }),
    insertId && t("result.insertId", { id: insertId }),
    ...remarks.map((remark) => (remark === "done" ? t("result.done") : remark)),
  ];
  return (
    <div className="dbh-closing" title={text}>
      <small>{facts.filter(Boolean).join(" · ") || text}</small>
      {isTruncated && <span className="dbh-tag dbh-warning">{t("result.truncated")}</span>}
      {table && <CopyRows table={table} />}
    </div>
  );
}

function CopyRows({ table }: { table: Table }) {
  const { exact, guarded, formulas } = useMemo(() => toClipboardText(table), [table]);
  return (
    <span className="dbh-copy-rows">
      {formulas > 0 && (
        <>
          <small>{t("result.guarded", { count: formulas })}</small>
          <CopyButton text={exact} label={t("result.copyExact")}>
            <small>{t("result.copyExact")}</small>
          </CopyButton>
        </>
      )}
      <CopyButton text={guarded} label={t("result.copyRows")}>
        {formulas > 0 && <small>{t("result.copyRows")}</small>}
      </CopyButton>
    </span>
  );
}
