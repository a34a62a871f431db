// The tree of tables as a flat list, which is what a virtualised view needs.

import type { TableOutline } from "../../../host/binary-operations.ts";

export interface TreeNode {
  key: string;
  level: number;
  label: string;
  detail?: string;
  /** Absent from a node that has nothing under it. */
  isOpen?: boolean;
  /** Absent from a schema and from a column. */
  table?: TableOutline;
}

/** `toggled` has the keys of the schemas that the user has closed, and of the tables that they have opened. */
export function nodesOf(tables: TableOutline[], search: string, toggled: ReadonlySet<string>): TreeNode[] {
  const parts = search.toLowerCase().split(/\s+/);
  const hasSchemas = tables.some(({ schema }) => schema !== tables[0]?.schema);
  const found = tables.filter(({ schema, name }) => {
    const path = (hasSchemas ? `${schema}.${name}` : name).toLowerCase();
    return parts.every((part) => path.includes(part));
  });
  if (!hasSchemas) return found.flatMap((table) => tableNodes(table, 1, toggled));

  return [...Map.groupBy(found, ({ schema }) => schema)].flatMap(([schema, own]) => {
    const isOpen = search.trim() !== "" || !toggled.has(schema);
    const heading = { key: schema, level: 1, label: schema, detail: String(own.length), isOpen };
    return [heading, ...(isOpen ? own.flatMap((table) => tableNodes(table, 2, toggled)) : [])];
  });
}

function tableNodes(table: TableOutline, level: number, toggled: ReadonlySet<string>): TreeNode[] {
  const key = `${table.schema}\0${table.name}`;
  const isOpen = toggled.has(key);
  const columns = (isOpen && table.columns) || [];
  return [
    { key, level, label: table.name, detail: table.kind?.toLowerCase(), isOpen, table },
    ...columns.map(({ name, type }) => ({ key: `${key}\0${name}`, level: level + 1, label: name, detail: type })),
  ];
}
