// What the editor's SQL returned: one of its sets at a time.

import { useState } from "react";
import type { Ran } from "../../../host/binary-operations.ts";
import { useIsUndone } from "../../chat/known-changes.ts";
import { factsOf } from "../../chat/rowset-view.tsx";
import { UndoButton } from "../../chat/undo.tsx";
import { t as chatWords } from "../../chat/words.ts";
import { Button } from "../../controls/buttons.tsx";
import { Select } from "../../controls/inputs.tsx";
import { duration, say } from "../../words/translate.ts";
import { Grid } from "../grid/grid.tsx";
import type { TabProps } from "../tabs.ts";
import { Remarks } from "./remarks.tsx";
import { t } from "./words.ts";
import type { Target } from "./work.tsx";

export function Results({ ended, target, go }: { ended: Partial<Ran>; target: Target; go: TabProps["go"] }) {
  const { result, milliseconds } = ended;
  const sets = result?.sets ?? [];
  const [chosen, setChosen] = useState<{ ended: object; place: number }>();
  const usual = sets.some(({ table }) => table) ? sets.findLastIndex(({ table }) => table) : sets.length - 1;
  const place = chosen?.ended === ended ? chosen.place : usual;
  const set = sets[place];

  const facts = set && (
    <>
      {sets.length > 1 && (
        <Select
          aria-label={t("result.choose")}
          options={sets.map((other, index) => [String(index), `${index + 1} / ${sets.length} · ${factsOf(other)}`])}
          value={String(place)}
          onChange={(index) => setChosen({ ended, place: Number(index) })}
        />
      )}
      <small role="status">
        {[sets.length === 1 && factsOf(set), duration(milliseconds ?? 0)].filter(Boolean).join(" · ")}
      </small>
      {set.fate && <span className="dbh-tag dbh-warning">{say(set.fate)}</span>}
      {set.cuts && <small className="dbh-warning">{set.cuts.map(({ text }) => say(text)).join(" ")}</small>}
    </>
  );
  const change = result?.undo;
  return (
    <section className="dbh-console-results" aria-label={t("result.title")}>
      {result?.outcome && (change || !ended.failure) && (
        <div className="dbh-console-outcome">
          <strong className="dbh-outcome">{say(result.outcome)}</strong>
          {change && (
            <>
              <Button look="link" onClick={() => go({ tab: "changes", change })}>
                {t("result.seeChange")}
              </Button>
              <UndoOffer key={change} target={target} change={change} />
            </>
          )}
        </div>
      )}
      <Remarks ended={ended} sets={sets} />
      {set?.table ? <Grid table={set.table}>{facts}</Grid> : set && <div className="dbh-console-foot">{facts}</div>}
    </section>
  );
}

export function UndoOffer({ target: { source, workspace }, change }: { target: Target; change: string }) {
  const isUndone = useIsUndone(source, { workspace }, change);
  return (
    <>
      {isUndone && <span className="dbh-tag dbh-warning">{chatWords("undone")}</span>}
      <UndoButton source={source} place={{ workspace }} change={change} isUndone={isUndone} />
    </>
  );
}
