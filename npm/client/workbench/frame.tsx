// The workbench of one connection: a dialog that fills the window, with a tab for each kind of work.

import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { codedError } from "../../host/failure.ts";
import { run } from "../channel.ts";
import { IconButton } from "../controls/buttons.tsx";
import { Icon } from "../controls/icon.tsx";
import { Choices } from "../controls/inputs.tsx";
import { Loading } from "../controls/notices.tsx";
import type { Destination, Opening } from "../open-workbench.tsx";
import { useLoaded, useReloadOnReturn } from "../task.ts";
import { t as pageWords } from "../words/translate.ts";
import styles from "./frame.css";
import { type TabName, tabs } from "./tabs.ts";
import { t } from "./words.ts";

export function Workbench({ opening, onClose }: { opening: Opening; onClose(): void }) {
  const { value: found, failure, reload } = useLoaded((signal) => find(opening, signal), []);
  useReloadOnReturn(reload);

  const [shown, setShown] = useState<TabName>(opening.tab ?? "console");
  const [seen, setSeen] = useState<Partial<Record<TabName, Destination>>>({ [shown]: opening });
  function go(destination: Destination): void {
    const { tab = "console" } = destination;
    setShown(tab);
    setSeen((earlier) => ({ ...earlier, [tab]: destination }));
  }

  const connection = found?.connection;
  return (
    <FullDialog label={t("title")} onClose={onClose}>
      <style>{styles}</style>
      <header>
        <Icon name="database" />
        <h2 className="dbh-cut">{connection?.env ?? t("title")}</h2>
        {connection && <span className="dbh-tag">{pageWords(`access.${connection.access}`)}</span>}
        <small className="dbh-grow dbh-cut">{connection?.label}</small>
        <IconButton icon="close" label={t("close")} onClick={onClose} />
      </header>
      <Choices
        look="tabs"
        label={t("title")}
        options={tabs.map(([name]) => [name, t(name)] as const)}
        value={shown}
        onChange={(tab) => go(seen[tab] ?? { tab })}
      />
      {!found && <Loading failure={failure} reload={reload} />}
      {tabs.map(([name, Tab]) => {
        const destination = seen[name];
        return (
          <section key={name} className="dbh-workbench-tab" aria-label={t(name)} hidden={!found || name !== shown}>
            {found && destination && <Tab {...found} destination={destination} isShown={name === shown} go={go} />}
          </section>
        );
      })}
    </FullDialog>
  );
}

async function find({ source, workspace }: Opening, signal: AbortSignal) {
  const workspaces = workspace
    ? [await run("connections", {}, { workspace, signal })]
    : (await run("overview", {}, { signal })).workspaces;
  for (const { path, connections } of workspaces) {
    const connection = connections.find(({ handle }) => handle === source);
    if (connection) return { workspace: path, connection };
  }
  throw codedError("UNKNOWN_SOURCE", {
    en: `the connection ${source} has been renamed or removed. Open it from the Databases page.`,
    zh: `连接 ${source} 已被重命名或删除。请从“数据库”页面打开。`,
  });
}

function FullDialog({ label, onClose, children }: { label: string; onClose(): void; children: ReactNode }) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    // DSH would close its Settings, or stop the turn, on Escape. One from within is stopped on its way out, below.
    const keepStrayEscape = (event: KeyboardEvent) =>
      event.key === "Escape" && !dialog?.contains(event.target as Node) && event.stopPropagation();
    window.addEventListener("keydown", keepStrayEscape, true);
    dialog?.showModal();
    return () => {
      window.removeEventListener("keydown", keepStrayEscape, true);
      dialog?.close();
    };
  }, []);

  return (
    <dialog
      ref={element}
      className="dbh dbh-workbench"
      aria-label={label}
      onKeyDown={(event) => event.stopPropagation()}
      // A file field that is dismissed sends a `cancel` of its own.
      onCancel={(event) => event.target === element.current && onClose()}
    >
      {children}
    </dialog>
  );
}
