// The parts of DSH's browser side that we rely on, as they are on every declared version.

import type { ComponentType } from "react";

export interface Context extends Scope {
  slots: {
    /** Runs `fill` while the host has the slot, which may be never. */
    inject(slot: string, fill: () => () => void): void;
    register<Props>(entry: SlotEntry, component: ComponentType<Props>): () => void;
  };
  /** Runs the callback once the services exist, which may be never. */
  inject<Name extends keyof Services>(names: Name[], callback: (ctx: Pick<Services, Name> & Scope) => void): void;
}

interface Scope {
  /** Runs `start` now, and what it returns when the plugin is unloaded. */
  effect(start: () => () => void): void;
}

interface Services {
  locale: { getLocale(): { active: string }; subscribe(listener: () => void): () => void };
  sessions: {
    list: {
      getSnapshot(): { byId: Record<string, ListedSession | undefined>; current?: string };
      subscribe(listener: () => void): () => void;
    };
  };
  inputTriggers: { registerSource(source: TriggerSource): () => void };
}

interface ListedSession {
  displayTitle?: string;
  cwd?: string;
  /** From 0.1.6, which has no `current`. */
  retainedBy?: { mainView?: number };
}

/** A slot that is a list takes `id`, and one that is keyed takes `key`. */
export interface SlotEntry {
  name: string;
  id?: string;
  key?: string;
  order?: number;
  label?(): string;
}

interface Session {
  sessionId: string;
}

export interface MenuItem {
  name: string;
  description: string;
  section: string;
  value: string;
}

export interface TriggerSource {
  trigger: "@" | "/";
  name: string;
  order: number;
  showGroupTitle: false;
  candidates(session: Session, request: { query: string; position: "leading" | "inline" }): Promise<MenuItem[]>;
  /** The text replaces what was typed. */
  onPick(pick: { candidate: MenuItem; session: Session }): { text: string };
  /** A claim keeps the line from the model. */
  matchEnter?(session: Session, line: string): Promise<{ claim: Claim } | undefined>;
}

interface Claim {
  name: string;
  token: string;
  submit(): Promise<{ kind: "success" }>;
}

export interface ToolViewProps {
  callId: string;
  block: ToolBlock;
  cwd?: string;
}

/** A tool call in the conversation. Until it has finished it has no `kind`, and while it is being written no arguments. */
type ToolBlock =
  | { kind?: undefined; argsRaw?: string }
  | {
      kind: "tool-result";
      call: { argsRaw: string } | null;
      content: readonly { text?: string }[];
      isError: boolean;
      /** What the shim attached, in this version or in any other. */
      meta?: { version?: unknown } | null;
      time: number;
      callTime: number | null;
    };
