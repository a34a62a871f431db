// What a query returned.

import { useState } from "react";
import type { File, Result } from "../../host/binary-operations.ts";
import type { Place } from "../../host/page-protocol.ts";
import { Button, CopyButton } from "../controls/buttons.tsx";
import { openWorkbench } from "../open-workbench.tsx";
import { say } from "../words/translate.ts";
import { Sentences } from "./before-after.tsx";
import { useIsUndone } from "./known-changes.ts";
import { Notices, RowsetView } from "./rowset-view.tsx";
import { UndoButton } from "./undo.tsx";
import { t } from "./words.ts";

export function ResultView({ result, place }: { result: Result; place: Place }) {
  const { source, preview, notices, outcome, undo, files = [] } = result;
  return (
    <>
      {preview && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard can do only with the focus.
        <div className="dbh-preview" tabIndex={0}>
          <Sentences lines={preview} />
        </div>
      )}
      <Rowsets {...result} />
      <Notices notices={notices} />
      {(outcome || undo) && (
        <div className="dbh-closing">
          {outcome && <small className="dbh-outcome">{say(outcome)}</small>}
          {undo && <KeptChange source={source.handle} place={place} id={undo} />}
        </div>
      )}
      {files.map((file) => (
        <Exported key={file.path} {...file} />
      ))}
    </>
  );
}

const firstResults = 6;

/** Those of a script are numbered, and only the last table starts open. A long script shows its start and its end. */
function Rowsets({ sets = [], kind }: Result) {
  const [showsAll, setShowsAll] = useState(sets.length <= firstResults + 3);
  const lastTable = sets.findLastIndex(({ table }) => table);
  const views = sets.map((set, place) => (
    <RowsetView
      key={place}
      set={set}
      isExported={kind === "export"}
      number={sets.length > 1 ? place + 1 : undefined}
      startsOpen={place === lastTable}
    />
  ));
  if (showsAll) return views;
  return [
    ...views.slice(0, firstResults),
    <div key="more" className="dbh-closing">
      <Button look="link" onClick={() => setShowsAll(true)}>
        {t("moreResults", { count: sets.length - firstResults - 1 })}
      </Button>
    </div>,
    views.at(-1),
  ];
}

function KeptChange({ source, place, id }: { source: string; place: Place; id: string }) {
  const isUndone = useIsUndone(source, place, id);
  return (
    <>
      <small>{t("change", { id })}</small>
      {isUndone && <span className="dbh-tag dbh-warning">{t("undone")}</span>}
      <span className="dbh-copy-rows">
        <Button look="link" onClick={() => openWorkbench({ source, ...place, tab: "changes", change: id })}>
          {t("showRows")}
        </Button>
        <UndoButton source={source} place={place} change={id} isUndone={isUndone} />
      </span>
    </>
  );
}

function Exported({ path, rows }: File) {
  return (
    <div className="dbh-closing">
      <small className="dbh-grow">
        {t("exported", { count: rows })} <code>{path}</code>
      </small>
      <CopyButton text={path} label={t("copyPath")} />
    </div>
  );
}
