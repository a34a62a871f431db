// The editor's part on masks: what they are, and which columns of the database they would cover.

import { useRef, useState } from "react";
import type { BinaryOperations, Coverage, CoveredColumn } from "../../host/binary-operations.ts";
import { Button } from "../controls/buttons.tsx";
import { Field, Select, TextInput } from "../controls/inputs.tsx";
import { Busy, FailureCard } from "../controls/notices.tsx";
import { useTask } from "../task.ts";
import { say, t, translated } from "../words/translate.ts";
import { type Draft, type Form, TextField } from "./form-fields.tsx";

type Request = BinaryOperations["coverage"]["request"];

/** A column to put on one of the two lists. */
type Move = Pick<Request, "mask" | "show">;

interface MasksProps extends Draft {
  /** The form as it would be sent. */
  shown: Form;
  readCoverage(request: Request, signal: AbortSignal): Promise<Coverage>;
}

const levels = ["off", "secrets", "personal"] as const;

/** With more columns than this, the list has a search. */
const mostUnsearched = 8;
const mostDrawn = 200;

export function maskLevelName({ maskLevel }: Form): string {
  return translated(`mask.${maskLevel}`) ?? "";
}

/** Stands for all in a form that its coverage depends on. */
function subjectOf({ env, access, keepWarm, writeTimeout, ...rest }: Form): string {
  return JSON.stringify(rest);
}

export function Masks({ shown, readCoverage, ...draft }: MasksProps) {
  const [read, setRead] = useState<{ subject: string; coverage: Coverage }>();
  const task = useTask();
  const subject = useRef("");
  subject.current = subjectOf(shown);
  // The last list stays while the next is read, so that it keeps its scroll position and the focus.
  const coverage = task.busy || read?.subject === subject.current ? read?.coverage : undefined;
  const hasList = coverage && !coverage.failure;

  function readFor(form: Form, move?: Move): void {
    task.start(async (signal) => {
      const coverage = await readCoverage({ ...form, ...move }, signal);
      if (subjectOf(form) !== subject.current) return;
      const moved = move && !coverage.failure ? coverage.masks : undefined;
      if (moved) draft.change(moved);
      setRead({ subject: subjectOf({ ...form, ...moved }), coverage });
    });
  }

  return (
    <div className="dbh-grid dbh-masks">
      <Field look="whole" label={t("field.maskLevel")} hint={translated(`mask.${shown.maskLevel}.hint`)}>
        <Select
          options={levels.map((level) => [level, t(`mask.${level}`)])}
          value={shown.maskLevel ?? ""}
          onChange={(maskLevel) => {
            draft.change({ maskLevel });
            if (hasList) readFor({ ...shown, maskLevel });
          }}
        />
      </Field>
      <TextField {...draft} name="maskedColumns" look="whole" placeholder="staff.salary, *.diagnosis" />
      <TextField {...draft} name="shownColumns" look="whole" placeholder="trades.token" hint={t("mask.columnsHint")} />
      <div className="dbh-whole dbh-bar">
        <Button onClick={() => readFor(shown)}>{t("mask.list")}</Button>
        {task.busy && <Busy>{t("loading")}</Busy>}
      </div>
      <div className="dbh-whole dbh-stack">
        <FailureCard failure={task.failure ?? (task.busy ? undefined : coverage?.failure)} />
        {hasList && <Covered {...coverage} onMove={(move) => task.busy || readFor(shown, move)} />}
        {hasList && shown.maskLevel !== "off" && <small>{t("mask.parts")}</small>}
      </div>
    </div>
  );
}

function Covered({ columns, truncated, notes, onMove }: Coverage & { onMove(move: Move): void }) {
  const [search, setSearch] = useState("");
  const found = columns.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
  const count = columns.filter(({ reason }) => reason !== "exempt").length;
  return (
    <>
      {notes.length > 0 && <p className="dbh-warning dbh-remarks dbh-lines">{notes.map(say).join("\n")}</p>}
      <p role="status">{t(truncated ? "mask.moreThan" : "mask.count", { count })}</p>
      {(columns.length > mostUnsearched || search) && (
        <TextInput
          type="search"
          aria-label={t("mask.search")}
          placeholder={t("mask.search")}
          value={search}
          onChange={setSearch}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      )}
      <ul className="dbh-covered" aria-label={t("mask.columns")}>
        {found.slice(0, mostDrawn).map((column) => (
          <CoveredLine key={column.name} {...column} onMove={onMove} />
        ))}
      </ul>
      {found.length > mostDrawn && <small>{t("mask.firstOnly", { count: mostDrawn })}</small>}
    </>
  );
}

function CoveredLine({ name, reason, canBeListed, onMove }: CoveredColumn & { onMove(move: Move): void }) {
  const isExempt = reason === "exempt";
  const verb = t(isExempt ? "mask.mask" : "mask.exempt");
  return (
    <li aria-label={name}>
      <code className={isExempt ? "dbh-muted" : undefined}>{name}</code>
      <small>{translated(`reason.${reason}`)}</small>
      {canBeListed && (
        <Button
          look="link"
          aria-label={`${verb} ${name}`}
          onClick={() => onMove(isExempt ? { mask: [name] } : { show: [name] })}
        >
          {verb}
        </Button>
      )}
    </li>
  );
}
