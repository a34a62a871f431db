import type { ReactNode } from "react";
import { duration, t, translated } from "../words/translate.ts";
import { Icon } from "./icon.tsx";

/** DSH puts "Error: " before a tool's error. */
const codedError = /^(?:Error: )?([A-Z_]+): (?:\[([^\]]+)\] )?(.*)$/s;

export function codeOf(failure: string | undefined): string | undefined {
  return failure?.match(codedError)?.[1];
}

/** An error in the user's language, by its code and layer, above the English that has the particulars. */
export function Failure({ text, milliseconds }: { text: string | undefined; milliseconds?: number }) {
  if (!text) return null;
  const [, code, layer, detail = text] = text.match(codedError) ?? [];
  return (
    <div className="dbh-failure" role="alert">
      <p>
        <strong title={code}>{translated(`error.${code}`) ?? t("error.other")}</strong>
        {layer && <span className="dbh-tag">{translated(`layer.${layer}`) ?? layer}</span>}
        {milliseconds !== undefined && <small>{duration(milliseconds)}</small>}
      </p>
      <small lang="en">{detail}</small>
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

export function Passed({ children }: { children: ReactNode }) {
  return (
    <span className="dbh-note dbh-passed" role="status">
      <Icon name="check" size={14} />
      {children}
    </span>
  );
}

/** The binary's sentences on what it could not read. */
export function Notes({ notes }: { notes: string[] }) {
  return (
    notes.length > 0 && (
      <small className="dbh-lines" lang="en">
        {notes.join("\n")}
      </small>
    )
  );
}
