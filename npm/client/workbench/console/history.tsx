import { useState } from "react";
import { run } from "../../channel.ts";
import { Button } from "../../controls/buttons.tsx";
import { Dialog } from "../../controls/dialog.tsx";
import { TextInput } from "../../controls/inputs.tsx";
import { Loading } from "../../controls/notices.tsx";
import { useLoaded } from "../../task.ts";
import { moment, t as pageWords } from "../../words/translate.ts";
import { t } from "./words.ts";
import type { Target } from "./work.tsx";

const shownCharacters = 600;

export function HistoryDialog(props: { target: Target; onPick(sql: string): void; onClose(): void }) {
  const { source, workspace } = props.target;
  const [clearings, setClearings] = useState(0);
  const [search, setSearch] = useState("");
  const {
    value: past,
    failure,
    reload,
  } = useLoaded((signal) => run("history", { source, forget: clearings > 0 }, { workspace, signal }), [clearings]);
  const found = past?.filter(({ sql }) => sql.toLowerCase().includes(search.trim().toLowerCase()));
  function pick(sql: string): void {
    props.onClose();
    props.onPick(sql);
  }

  const footer = (
    <div className="dbh-buttons">
      <small className="dbh-grow">{t("history.hint")}</small>
      <Button look="danger" onClick={() => setClearings(clearings + 1)}>
        {t("history.clear")}
      </Button>
      <Button onClick={props.onClose}>{pageWords("close")}</Button>
    </div>
  );
  const label = t("history.search");
  return (
    <Dialog wide title={t("history")} onCancel={props.onClose} footer={footer}>
      <TextInput data-autofocus aria-label={label} placeholder={label} value={search} onChange={setSearch} />
      {(failure || !past) && <Loading failure={failure} reload={reload} />}
      {found?.length === 0 && <p className="dbh-empty">{t("history.empty")}</p>}
      <ul className="dbh-history">
        {found?.map(({ sql, time }) => (
          <li key={sql}>
            <button type="button" onClick={() => pick(sql)}>
              <code>{sql.slice(0, shownCharacters)}</code>
              <small>{moment(time)}</small>
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
