// The way into the workbench, from the page and from the conversation.

import type { ReactNode } from "react";
import { Button } from "./controls/buttons.tsx";
import { Dialog } from "./controls/dialog.tsx";
import { lazily } from "./lazy.tsx";
import { Store, useStore } from "./store.ts";
import { t } from "./words/translate.ts";

export interface TableName {
  /** Empty on an engine that has no schemas. */
  schema: string;
  name: string;
}

/** A place in the workbench. */
export interface Destination {
  /** The console, unless another is named. */
  tab?: "console" | "changes" | "diagram" | "health";
  /** Is put in the console's editor, and not run. */
  sql?: string;
  table?: TableName;
  /** The ID of a recorded write. */
  change?: string;
}

export interface Opening extends Destination {
  /** The connection's handle. */
  source: string;
  /** Saves looking for the connection in every workspace. */
  workspace?: string;
}

const opened = new Store<Opening | undefined>(undefined);

export const openWorkbench = (opening: Opening) => opened.set(opening);

const close = () => opened.set(undefined);

const Workbench = lazily("Workbench", ({ children }: { children: ReactNode }) => (
  <Dialog title={t("title")} onCancel={close} footer={<Button onClick={close}>{t("cancel")}</Button>}>
    {children}
  </Dialog>
));

export function OpenedWorkbench() {
  const opening = useStore(opened);
  return opening && <Workbench key={opening.source} opening={opening} onClose={close} />;
}
