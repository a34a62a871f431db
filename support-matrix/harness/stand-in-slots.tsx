// A browser plugin, never shipped, that gives DSH 0.1.0-rc.8 the slots of the declared versions that it lacks:
// `sidebar.panellist`, `main` and `plugins.row.config`, with the same kinds, keys and props.

import {
  type ComponentType,
  type CSSProperties,
  type ReactNode,
  useEffect,
  useState,
  useSyncExternalStore,
} from "react";
import type { SlotEntry } from "../../npm/client/dsh-types.ts";
import { Store, useStore } from "../../npm/client/store.ts";

interface Owner {
  renderSlot(slot: string, props: object, which: { only?: string; entryKey?: string }): ReactNode;
}

interface Context {
  slots: {
    inject(slot: string, fill: () => () => void): void;
    register<Props>(entry: SlotEntry & { children: object }, component: ComponentType<Props>): () => void;
    entries(slot: string): readonly { options: SlotEntry }[];
    subscribe(slot: string, listener: () => void): () => void;
  };
}

export const inject = ["slots"];

/** The id of the panel that is open. */
const selected = new Store<string | undefined>(undefined);

const entryStyle: CSSProperties = {
  all: "unset",
  display: "flex",
  alignItems: "center",
  gap: 8,
  height: 42,
  padding: "0 8px",
  fontSize: 14,
  cursor: "pointer",
};

export function apply({ slots }: Context): void {
  function declare<Props>(
    slot: string,
    kind: string,
    inside: SlotEntry,
    component: ComponentType<Props & Owner>,
  ): void {
    slots.inject(inside.name, () =>
      slots.register({ ...inside, children: { [slot]: { kind, scope: "root" } } }, component),
    );
  }

  function PanelList({ renderSlot, wide }: Owner & { wide: boolean }) {
    const panels = useSyncExternalStore(
      (listener) => slots.subscribe("sidebar.panellist", listener),
      () => slots.entries("sidebar.panellist"),
    );
    return panels.map(({ options: { id, label } }) => (
      <button
        key={id}
        type="button"
        style={{ ...entryStyle, flex: 1 }}
        aria-label={label?.()}
        onClick={() => selected.set(id)}
      >
        {renderSlot("sidebar.panellist", { size: 16, active: false }, { only: id })}
        {wide && label?.()}
      </button>
    ));
  }

  declare("sidebar.panellist", "list", { name: "sidebar.footer.action", id: "stand-in" }, PanelList);
  declare("main", "keyed", { name: "shell.overlay", id: "stand-in" }, Main);
  declare(
    "plugins.row.config",
    "keyed",
    { name: "settings.plugins.tab", id: "stand-in", label: () => "Configure" },
    ({ renderSlot }: Owner) =>
      renderSlot("plugins.row.config", { view: "page" }, { entryKey: "dsh-dbhub-live#dbhub-live" }),
  );
}

function Main({ renderSlot }: Owner) {
  const panel = useStore(selected);
  // Any other use of the sidebar leads back to the conversation.
  useEffect(() => {
    const leave = ({ target }: PointerEvent) =>
      (target as Element).closest("[data-stand-in-main], dialog") || selected.set(undefined);
    document.addEventListener("pointerdown", leave);
    return () => document.removeEventListener("pointerdown", leave);
  }, []);
  const [left, setLeft] = useState(0);
  useEffect(() => {
    const sidebar = document.querySelector('[class*="sidebarCol"]');
    const observer = new ResizeObserver(() => setLeft(sidebar?.getBoundingClientRect().right ?? 0));
    if (sidebar) observer.observe(sidebar);
    return () => observer.disconnect();
  }, []);
  if (!panel) return null;
  return (
    <div
      data-stand-in-main
      style={{
        position: "fixed",
        inset: 0,
        left,
        background: "var(--dsw-alias-bg-base)",
        pointerEvents: "auto",
      }}
    >
      {renderSlot("main", {}, { entryKey: panel })}
    </div>
  );
}
