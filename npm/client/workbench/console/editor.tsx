// The SQL editor.

import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Compartment, Prec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type Ref, useEffect, useImperativeHandle, useLayoutEffect, useRef } from "react";
import type { Outline } from "../../../host/binary-operations.ts";
import styles from "./editor.css";
import { languageOf } from "./language.ts";
import { t } from "./words.ts";

export interface EditorHandle {
  /** The selection, or else all of the text. */
  sql(): string;
  /** Adds SQL without losing what is there, and selects it, so that it is what runs next. */
  offer(sql: string): void;
}

interface EditorProps {
  handle: Ref<EditorHandle>;
  /** Names the text, which outlasts the editor. */
  draft: string;
  outline?: Outline;
  onRun(): void;
  onSelect(hasSelection: boolean): void;
}

/** Only in memory, since SQL may hold secrets, and the browser's storage is not sealed. */
const drafts = new Map<string, string>();

const highlighting = HighlightStyle.define([
  { tag: tags.keyword, class: "dbh-token-keyword" },
  { tag: [tags.typeName, tags.standard(tags.name)], class: "dbh-token-type" },
  { tag: tags.string, class: "dbh-token-string" },
  { tag: tags.special(tags.string), class: "dbh-token-name" },
  { tag: [tags.number, tags.bool, tags.null], class: "dbh-token-constant" },
  { tag: tags.comment, class: "dbh-token-comment" },
]);

const language = new Compartment();

export function Editor(props: EditorProps) {
  const { handle, draft, outline } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    function run(): boolean {
      latest.current.onRun();
      return true;
    }
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: drafts.get(draft),
      extensions: [
        // Tab moves the focus on, unless there is a completion to accept.
        Prec.highest(
          keymap.of([
            { key: "Mod-Enter", run },
            { key: "Tab", run: acceptCompletion },
          ]),
        ),
        keymap.of([...closeBracketsKeymap, ...historyKeymap, ...defaultKeymap.filter(({ key }) => key !== "Escape")]),
        [history(), lineNumbers(), bracketMatching(), closeBrackets(), autocompletion({ icons: false })],
        [language.of([]), syntaxHighlighting(highlighting), placeholder(t("editor.hint"))],
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": t("editor") }),
        EditorView.updateListener.of(({ state }) => latest.current.onSelect(!state.selection.main.empty)),
      ],
    });
    view.current = editor;
    // On a phone, the keyboard would cover half of what has just opened.
    if (!matchMedia("(pointer: coarse)").matches) editor.focus();
    return () => {
      drafts.set(draft, editor.state.doc.toString());
      editor.destroy();
    };
  }, [draft]);
  useEffect(() => view.current?.dispatch({ effects: language.reconfigure(languageOf(outline)) }), [outline]);

  useImperativeHandle(handle, () => ({
    sql() {
      const state = view.current?.state;
      const { empty = true, from, to } = state?.selection.main ?? {};
      return (empty ? state?.sliceDoc() : state?.sliceDoc(from, to)) ?? "";
    },
    offer: (sql) => view.current && offer(view.current, sql),
  }));

  return (
    // Escape closes the list of completions. Pressed once too often, it must not close the workbench.
    // biome-ignore lint/a11y/noStaticElementInteractions: the editor inside is what takes the keys.
    <div ref={parent} className="dbh-editor" onKeyDown={(event) => event.key === "Escape" && event.preventDefault()}>
      <style>{styles}</style>
    </div>
  );
}

function offer(view: EditorView, sql: string): void {
  const [text, added] = [view.state.sliceDoc(), view.state.toText(sql).toString()];
  const isAlone = text.trim() === "" || text === added;
  const from = isAlone ? 0 : text.length;
  const insert = isAlone ? added : `\n\n${added}`;
  const head = from + insert.length;
  view.dispatch({
    changes: { from, to: text.length, insert },
    selection: { anchor: isAlone ? head : head - added.length, head },
    scrollIntoView: true,
  });
  view.focus();
}
