// What the editor knows of the database: its dialect, and the names to complete.

import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import { MSSQL, MySQL, PostgreSQL, SQLite, type SQLNamespace, StandardSQL, sql } from "@codemirror/lang-sql";
import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import type { Outline, TableOutline } from "../../../host/binary-operations.ts";

const dialects = new Map(Object.entries({ MSSQL, MySQL, PostgreSQL, SQLite }));

export function languageOf({ highlighting = "", tables = [] }: Partial<Outline> = {}): Extension {
  const dialect = dialects.get(highlighting) ?? StandardSQL;
  return [
    sql({ dialect, schema: namespaceOf(tables), upperCaseKeywords: true }),
    dialect.language.data.of({ autocomplete: columnsOfNamedTables(tables) }),
  ];
}

/** A table is offered by its own name, and inserted as SQL must spell it. After a schema and a dot come its tables. */
function namespaceOf(tables: TableOutline[]): SQLNamespace {
  const key = (name: string) => name.replaceAll(".", "\\.");
  const inSchemas = tables.map((table) => [`${key(table.schema)}.${key(table.name)}`, columnsOf(table)]);
  // Of two with one name, the later wins, which is then the one that needs no schema.
  const alone = tables
    .toSorted((a, b) => b.sql.length - a.sql.length)
    .map((table) => [
      key(table.name),
      { self: { label: table.name, apply: table.sql, type: "class", boost: 1 }, children: columnsOf(table) },
    ]);
  return Object.fromEntries([...inSchemas, ...alone]);
}

function columnsOf({ columns = [] }: TableOutline): Completion[] {
  return columns.map(({ name, sql, type }) => ({ label: name, apply: sql, detail: type, type: "property", boost: 2 }));
}

/** CodeMirror offers a column only after its table and a dot. This offers those of every table that the SQL names. */
function columnsOfNamedTables(tables: TableOutline[]): CompletionSource {
  const nearby = 2000;
  const word = /[\p{L}\p{N}_$]+/gu;
  return ({ state, pos, explicit }) => {
    const before = state.sliceDoc(Math.max(pos - nearby, 0), pos);
    const typed = before.slice(-100).match(/[\p{L}\p{N}_$]*$/u)?.[0] ?? "";
    const from = pos - typed.length;
    const isInText = /String|Comment|QuotedIdentifier/.test(syntaxTree(state).resolveInner(pos, -1).name);
    if ((!typed && !explicit) || isInText || state.sliceDoc(from - 1, from) === ".") return null;

    const named = new Set(`${before}${state.sliceDoc(pos, pos + nearby)}`.toLowerCase().match(word));
    const isNamed = ({ name }: TableOutline) =>
      name
        .toLowerCase()
        .match(word)
        ?.every((part) => named.has(part));
    return { from, options: tables.filter(isNamed).flatMap(columnsOf), validFor: /^[\p{L}\p{N}_$]*$/u };
  };
}
