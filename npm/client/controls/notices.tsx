import type { ReactNode } from "react";
import type { Failure, Text } from "../../host/binary-operations.ts";
import { duration, say, t, translated } from "../words/translate.ts";
import { Button } from "./buttons.tsx";
import { Icon } from "./icon.tsx";

/** An error: a heading for its code, the layer that failed, and the particulars. */
export function FailureCard({ failure, milliseconds }: { failure: Failure | undefined; milliseconds?: number }) {
  if (!failure) return null;
  const { code, layer, text } = failure;
  return (
    <div className="dbh-failure" role="alert">
      <p>
        <strong title={code}>{translated(`error.${code}`) ?? t("error.other")}</strong>
        {layer && <span className="dbh-tag">{say(layer)}</span>}
        {milliseconds !== undefined && <small>{duration(milliseconds)}</small>}
      </p>
      <small>{say(text)}</small>
    </div>
  );
}

export function Busy({ children }: { children?: ReactNode }) {
  return (
    <span className="dbh-note" role="status">
      <Icon name="spinner" size={14} />
      {children}
    </span>
  );
}

/** Stands in for what is being loaded: a spinner, or else why it failed and a way to try again. */
export function Loading({ failure, reload }: { failure?: Failure; reload(): void }) {
  return (
    <div className="dbh-loading">
      <FailureCard failure={failure} />
      {failure ? <Button onClick={reload}>{t("retry")}</Button> : <Busy>{t("loading")}</Busy>}
    </div>
  );
}

export function Passed({ children }: { children: ReactNode }) {
  return (
    <span className="dbh-note dbh-passed" role="status">
      <Icon name="check" size={14} />
      {children}
    </span>
  );
}

/** The binary's sentences on what it could not read. */
export function Notes({ notes }: { notes: Text[] }) {
  return notes.length > 0 && <small className="dbh-lines">{notes.map(say).join("\n")}</small>;
}
