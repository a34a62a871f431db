// The searchable tree of tables. Only the nodes in sight exist in the document.
// biome-ignore-all lint/a11y/useFocusableInteractive: the tree keeps the focus, since a node may scroll out of existence.
// biome-ignore-all lint/a11y/useKeyWithClickEvents: for the same reason, the tree takes the keys.

import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useId, useMemo, useRef, useState } from "react";
import type { TableOutline } from "../../../host/binary-operations.ts";
import { IconButton } from "../../controls/buttons.tsx";
import { Icon } from "../../controls/icon.tsx";
import { TextInput } from "../../controls/inputs.tsx";
import type { TableName } from "../../open-workbench.tsx";
import { nodesOf, type TreeNode } from "./tree-nodes.ts";
import { t } from "./words.ts";

const nodeHeight = 28;

interface TreeProps {
  tables?: TableOutline[];
  opened?: TableName;
  onOpen(table: TableName): void;
  onRefresh(): void;
}

export function Tree({ tables, opened, onOpen, onRefresh }: TreeProps) {
  const id = useId();
  const [search, setSearch] = useState("");
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set());
  const [focusedKey, setFocusedKey] = useState<string>();
  const nodes = useMemo(() => nodesOf(tables ?? [], search, toggled), [tables, search, toggled]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    getScrollElement: () => scroller.current,
    count: nodes.length,
    estimateSize: () => nodeHeight,
    overscan: 8,
  });
  const focused = Math.max(
    nodes.findIndex(({ key }) => key === focusedKey),
    0,
  );

  function toggle({ key, isOpen }: TreeNode): void {
    const next = new Set(toggled);
    if (isOpen !== undefined) setToggled(next.delete(key) ? next : next.add(key));
  }
  function activate(node: TreeNode): void {
    setFocusedKey(node.key);
    if (node.table) onOpen(node.table);
    else toggle(node);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const node = nodes[focused];
    if (!node) return;
    const page = Math.floor(event.currentTarget.clientHeight / nodeHeight) - 1;
    const targets: Record<string, number> = {
      ArrowUp: focused - 1,
      ArrowDown: focused + 1,
      ArrowLeft: nodes.findLastIndex(({ level }, place) => place < focused && level < node.level),
      PageUp: Math.max(focused - page, 0),
      PageDown: Math.min(focused + page, nodes.length - 1),
      Home: 0,
      End: nodes.length - 1,
    };
    const target = targets[event.key];
    if (event.key === "Enter") activate(node);
    else if (event.key === (node.isOpen ? "ArrowLeft" : "ArrowRight")) toggle(node);
    else if (target === undefined) return;
    else if (nodes[target]) {
      setFocusedKey(nodes[target].key);
      list.scrollToIndex(target);
    }
    event.preventDefault();
  }
  function onSearchKey({ key, nativeEvent }: KeyboardEvent): void {
    const first = nodes.find(({ table }) => table);
    if (nativeEvent.isComposing) return;
    if (key === "ArrowDown") scroller.current?.focus();
    if (key === "Enter" && first) activate(first);
  }

  return (
    <>
      <div className="dbh-console-bar dbh-tree-search">
        <TextInput
          aria-label={t("tree.search")}
          placeholder={t("tree.search")}
          value={search}
          onChange={setSearch}
          onKeyDown={onSearchKey}
        />
        <IconButton icon="refresh" label={t("tree.refresh")} onClick={onRefresh} />
      </div>
      {tables && nodes.length === 0 && <p className="dbh-empty">{t(search ? "tree.noMatch" : "tree.empty")}</p>}
      <div
        ref={scroller}
        className="dbh-tree"
        role="tree"
        tabIndex={0}
        aria-label={t("tree")}
        aria-activedescendant={nodes[focused] && `${id}-${focused}`}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const node = nodes[index] as TreeNode;
            const { key, level, label, detail, isOpen, table } = node;
            return (
              <div
                key={key}
                id={`${id}-${index}`}
                role="treeitem"
                aria-level={level}
                aria-expanded={isOpen}
                aria-selected={table && table.name === opened?.name && table.schema === opened.schema}
                data-focused={index === focused || undefined}
                title={[label, detail].filter(Boolean).join(" · ")}
                style={{ top: start, paddingLeft: (level - 1) * 12 }}
                onClick={({ target }) => ((target as Element).closest(".dbh-twisty") ? toggle(node) : activate(node))}
              >
                <span className="dbh-twisty">{isOpen !== undefined && <Icon name="chevron" size={12} />}</span>
                <span className="dbh-cut">{label}</span>
                {detail && <small className="dbh-cut">{detail}</small>}
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}
