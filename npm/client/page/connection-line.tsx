import type { ReactNode } from "react";
import type { Connection, Failure } from "../../host/binary-operations.ts";
import { CopyButton } from "../controls/buttons.tsx";
import { Busy, FailureCard, Passed } from "../controls/notices.tsx";
import { duration, t } from "../words/translate.ts";
import type { TestState } from "./connection-tests.ts";
import { maskLevelName } from "./masks.tsx";

interface LineProps {
  connection: Connection;
  test?: TestState;
  failure?: Failure;
  access: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** One connection, on the page and under /db. */
export function ConnectionLine({ connection, test, failure, access, actions, children }: LineProps) {
  const { env, engine, place, database, label, handle, origin, file = "" } = connection;
  const result = test === "running" ? undefined : test;
  return (
    <li className="dbh-connection" aria-label={env}>
      <span className="dbh-env">
        <strong title={env}>{env}</strong>
        {origin !== "stored" && (
          <span className="dbh-tag" title={t(`row.${origin}Hint`, { file })}>
            {t(`row.${origin}`)}
          </span>
        )}
        {connection.tunnelled && <span className="dbh-tag">SSH</span>}
        {connection.masks && (
          <span className="dbh-tag" title={connection.masks}>
            {t("row.masks", { level: maskLevelName(connection.form) })}
            {connection.masks.includes(" ") && " …"}
          </span>
        )}
      </span>
      <span className="dbh-target" title={[label, ...connection.options].join("\n")}>
        <span className="dbh-engine">{engine.title}</span>
        <span className="dbh-place">{place.slice(0, -1)}</span>
        <span className="dbh-database">
          <span className="dbh-muted">{place.slice(-1)}</span>
          {database}
        </span>
        {test === "running" && <Busy />}
        {result && !result.failure && <Passed>{duration(result.milliseconds)}</Passed>}
      </span>
      <span className="dbh-access">{access}</span>
      <span className="dbh-handle">
        <CopyButton icon="handle" text={handle} label={t("row.copyHandle", { handle })}>
          <code>{handle}</code>
        </CopyButton>
      </span>
      <span className="dbh-actions">{actions}</span>
      <FailureCard failure={failure ?? result?.failure ?? connection.failure} milliseconds={result?.milliseconds} />
      {children}
    </li>
  );
}
