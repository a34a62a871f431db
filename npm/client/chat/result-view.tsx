// A query in the conversation.

import { memo, useMemo } from "react";
import { CopyButton } from "../controls/buttons.tsx";
import { Disclosure } from "../controls/disclosure.tsx";
import { Icon } from "../controls/icon.tsx";
import { Busy, Failure } from "../controls/notices.tsx";
import type { ToolCall } from "../dsh.tsx";
import { duration, t } from "../words/translate.ts";
import { type Closing, isNumeric, readResult, type Table, toClipboardText } from "./result-text.ts";

export function ResultView({ args, result }: ToolCall) {
  const title = t("result.query");
  const { source, sql, ...others } = readArguments(args);
  const text = result && !result.isError ? result.text : "";
  const { heading, parts } = useMemo(() => readResult(text), [text]);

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
          {result?.isError && <Failure text={result.text} />}
          {parts.map((part, place) => {
            if ("table" in part) return <Rows key={place} table={part.table} />;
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

function ClosingLine({ closing: { text, rows, affected, isTruncated }, table }: { closing: Closing; table?: Table }) {
  const counts = [
    rows !== undefined && t("result.rows", { count: rows }),
    affected !== undefined && t("result.affected", { count: affected }),
  ];
  return (
    <div className="dbh-closing" title={text}>
      <small>{counts.filter(Boolean).join(" · ") || (text === "done" ? t("result.done") : text)}</small>
      {isTruncated && <span className="dbh-tag dbh-warning">{t("result.truncated")}</span>}
      {table && <CopyButton text={toClipboardText(table)} label={t("result.copyRows")} />}
    </div>
  );
}
