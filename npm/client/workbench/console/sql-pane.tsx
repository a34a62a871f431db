// The editor, with its buttons and its results.

import { useEffect, useRef, useState } from "react";
import type { Outline } from "../../../host/binary-operations.ts";
import { run } from "../../channel.ts";
import { Button } from "../../controls/buttons.tsx";
import { Busy } from "../../controls/notices.tsx";
import type { TabProps } from "../tabs.ts";
import { Editor, type EditorHandle } from "./editor.tsx";
import { HistoryDialog } from "./history.tsx";
import { Results } from "./results.tsx";
import { RowLimit } from "./row-limit.tsx";
import { ExportDialog } from "./transfers.tsx";
import { t } from "./words.ts";
import { type Target, useWork } from "./work.tsx";

interface PaneProps extends Pick<TabProps, "destination" | "go"> {
  target: Target;
  outline?: Outline;
  onTablesChanged(): void;
}

export function SqlPane({ target, outline, destination, go, onTablesChanged }: PaneProps) {
  const { source, reveal } = target;
  const editor = useRef<EditorHandle>(null);
  const [hasSelection, setHasSelection] = useState(false);
  const [maxRows, setMaxRows] = useState(1000);
  const [isHistoryOpen, setHistoryOpen] = useState(false);
  const [exported, setExported] = useState<string>();
  const work = useWork(target);
  const last = useRef({ sql: "", reveal });

  function send(sql = editor.current?.sql() ?? ""): void {
    if (work.busy || sql.trim() === "") return;
    last.current = { sql, reveal };
    work.start(async (options) => {
      const ran = await run("run", { source, sql, maxRows, reveal }, options);
      if (ran.mayHaveChangedTables) onTablesChanged();
      return ran;
    });
  }
  // The rows follow the switch. Only a read can be run again for that.
  useEffect(() => {
    if (last.current.reveal !== reveal && work.ended?.result?.kind === "read") send(last.current.sql);
  });

  useEffect(() => {
    if (destination.sql !== undefined) editor.current?.offer(destination.sql);
  }, [destination]);

  return (
    <>
      <div className="dbh-console-bar">
        <Button look="primary" aria-disabled={work.busy} title={t("run.keys")} onClick={() => send()}>
          {t(hasSelection ? "run.selection" : "run")}
        </Button>
        {work.busy && <Button onClick={work.stop}>{t("stop")}</Button>}
        {work.busy && <Busy>{t("running")}</Busy>}
        <span className="dbh-grow" />
        <RowLimit value={maxRows} onChange={setMaxRows} />
        <Button onClick={() => setHistoryOpen(true)}>{t("history")}</Button>
        <Button onClick={() => setExported(editor.current?.sql())}>{t("export")}</Button>
      </div>
      <Editor handle={editor} draft={source} outline={outline} onRun={() => send()} onSelect={setHasSelection} />
      {work.ended && <Results ended={work.ended} target={target} go={go} />}
      {work.review}
      {isHistoryOpen && (
        <HistoryDialog target={target} onPick={(sql) => go({ sql })} onClose={() => setHistoryOpen(false)} />
      )}
      {exported !== undefined && (
        <ExportDialog target={target} work={{ sql: exported }} onClose={() => setExported(undefined)} />
      )}
    </>
  );
}
