// Every call that the browser half makes to DSH.

import type { ComponentType } from "react";
import { type View, viewVersion } from "../host/binary-operations.ts";
import type { Context, MenuItem, SlotEntry, ToolViewProps, TriggerSource } from "./dsh-types.ts";
import { type Store, useStore } from "./store.ts";
import { language } from "./words/translate.ts";

const id = "dbhub-live";
const order = 60;

export function whileLoaded(ctx: Context, start: (unloaded: AbortSignal) => void): void {
  ctx.effect(() => {
    const unloading = new AbortController();
    start(unloading.signal);
    return () => unloading.abort();
  });
}

export function followLanguage(ctx: Context): void {
  ctx.inject(["locale"], (scope) => {
    const follow = () => language.set(scope.locale.getLocale().active.startsWith("zh") ? "zh" : "en");
    follow();
    scope.effect(() => scope.locale.subscribe(follow));
  });
}

/** Keeps `titleOf` able to name a session as DSH's sidebar does. */
export function followSessionTitles(ctx: Context, titleOf: Store<(sessionId: string) => string | undefined>): void {
  ctx.inject(["sessions"], (scope) => {
    const { list } = scope.sessions;
    const follow = () => titleOf.set((sessionId) => list.getSnapshot().byId[sessionId]?.displayTitle);
    follow();
    scope.effect(() => list.subscribe(follow));
  });
}

/** Keeps `folder` at that of the conversation that is open. Later versions mark it on the session itself. */
export function followCurrentFolder(ctx: Context, folder: Store<string | undefined>): void {
  ctx.inject(["sessions"], (scope) => {
    const { list } = scope.sessions;
    function follow(): void {
      const { byId, current } = list.getSnapshot();
      const open = current ? byId[current] : Object.values(byId).find((session) => session?.retainedBy?.mainView);
      // No conversation may be open while the page is.
      if (open) folder.set(open.cwd);
    }
    follow();
    scope.effect(() => list.subscribe(follow));
  });
}

export function addSettingsSection(ctx: Context, label: () => string, Page: ComponentType): void {
  fill(ctx, { name: "settings.section", id, order, label }, Page);
}

export function addConfigureControl(ctx: Context, summary: () => string, Page: ComponentType): void {
  fill(ctx, { name: "plugins.row.config", key: `dsh-dbhub-live#${id}` }, ({ view }: { view: string }) =>
    view === "summary" ? summary() : <Page />,
  );
}

interface Panel {
  label(): string;
  Icon: ComponentType<{ size?: number }>;
  Page: ComponentType;
  isListed: Store<boolean>;
}

/** Only the entry comes and goes, so that a user who turns it off on this very page can turn it on again. */
export function addSidebarPanel(ctx: Context, { label, Icon, Page, isListed }: Panel): void {
  fill(ctx, { name: "main", key: id }, Page);
  const name = "sidebar.panellist";
  ctx.slots.inject(name, () => {
    let remove: (() => void) | undefined;
    function list(wanted: boolean): void {
      if (wanted === (remove !== undefined)) return;
      remove?.();
      remove = wanted ? ctx.slots.register({ name, id, order, label }, Icon) : undefined;
    }
    list(isListed.get());
    const unsubscribe = isListed.subscribe(() => list(isListed.get()));
    return () => {
      unsubscribe();
      list(false);
    };
  });
}

export function addOverlay(ctx: Context, Overlay: ComponentType): void {
  fill(ctx, { name: "shell.overlay", id }, Overlay);
}

export interface ToolCall {
  callId?: string;
  /** The conversation's folder. */
  workspace?: string;
  /** JSON, as the model wrote it. */
  args?: string;
  /** Absent while the call runs. There is no view in a conversation that an earlier version saved. */
  ended?: { text: string; isError: boolean; view?: View; milliseconds?: number };
}

export function addToolView(ctx: Context, tool: string, Call: ComponentType<ToolCall>): void {
  fill(ctx, { name: "tool.call.toolview", key: tool }, ({ block, callId, cwd }: ToolViewProps) => {
    const call = { callId, workspace: cwd };
    if (block.kind !== "tool-result") return <Call {...call} args={block.argsRaw} />;
    const text = block.content.map((part) => part.text ?? "").join("\n");
    const milliseconds = block.callTime ? block.time - block.callTime : undefined;
    const view = block.meta?.version === viewVersion ? (block.meta as View) : undefined;
    return <Call {...call} args={block.call?.argsRaw} ended={{ text, isError: block.isError, view, milliseconds }} />;
  });
}

export function addMentions(ctx: Context, offer: (sessionId: string, query: string) => Promise<MenuItem[]>): void {
  addToComposer(ctx, {
    trigger: "@",
    candidates: ({ sessionId }, { query }) => offer(sessionId, query),
    onPick: ({ candidate }) => ({ text: `${candidate.value} ` }),
  });
}

interface Command {
  name: string;
  describe(): Pick<MenuItem, "description" | "section">;
  run(sessionId: string): void;
}

/** Not through DSH's command service, which takes a description as a string or as a function, by version. */
export function addCommand(ctx: Context, { name, describe, run }: Command): void {
  const token = `/${name}`;
  addToComposer(ctx, {
    trigger: "/",
    candidates: async (_session, { query, position }) =>
      position === "leading" && name.startsWith(query) ? [{ name, value: name, ...describe() }] : [],
    onPick({ session }) {
      run(session.sessionId);
      return { text: "" };
    },
    async matchEnter({ sessionId }, line) {
      async function submit() {
        run(sessionId);
        return { kind: "success" as const };
      }
      return line === token ? { claim: { name, token, submit } } : undefined;
    },
  });
}

function addToComposer(ctx: Context, source: Omit<TriggerSource, "name" | "order" | "showGroupTitle">): void {
  ctx.inject(["inputTriggers"], (scope) =>
    scope.effect(() => scope.inputTriggers.registerSource({ ...source, name: id, order, showGroupTitle: false })),
  );
}

function fill<Props extends object>(ctx: Context, entry: SlotEntry, Component: ComponentType<Props>): void {
  function InUsersLanguage(props: Props) {
    useStore(language);
    return <Component {...props} />;
  }
  ctx.slots.inject(entry.name, () => ctx.slots.register(entry, InUsersLanguage));
}
