// Everything that the page may ask of the shim.

import { binaryOperations } from "./binary-operations.ts";
import type { Workspace } from "./dsh-types.ts";
import { failureOf } from "./failure.ts";
import { type Answer, type BinaryOperation, decisions } from "./page-protocol.ts";
import { type Handlers, InvalidRequest, isObject } from "./page-route.ts";
import type { Relay } from "./relay.ts";

export interface PageHost {
  workspaces(): Workspace[];
  /** Resolves to the operation's reply, or rejects with an error that starts with a code. */
  run(
    name: BinaryOperation,
    args: object,
    host: { workspace?: string; title?: string },
    stop: AbortSignal,
    callId?: string,
  ): Promise<unknown>;
}

const noWorkspace = {
  code: "NO_WORKSPACE",
  text: { en: "this conversation belongs to no workspace.", zh: "请在某个工作区中开始对话。" },
};

export function pageOperations(relay: Relay, host: PageHost): Handlers {
  const forwarded = Object.fromEntries(binaryOperations.map((name) => [name, forward(name, host)]));
  return {
    ...(forwarded as Pick<Handlers, BinaryOperation>),
    async questions({ seen, seenApprovals, language }, hangUp) {
      if (seen !== undefined && !areStrings(seen)) throw new InvalidRequest();
      if (seenApprovals !== undefined && !areStrings(seenApprovals)) throw new InvalidRequest();
      if (language === "en" || language === "zh") relay.language = language;
      const isBehind = seenApprovals && seenApprovals.join() !== relay.approvals.map(({ id }) => id).join();
      const questions = await relay.poll(isBehind ? undefined : seen, hangUp);
      return seenApprovals ? { questions, approvals: relay.approvals } : { questions };
    },
    async answer({ id, answer, awaitNext }, hangUp) {
      if (typeof id !== "string" || !isAnswer(answer)) throw new InvalidRequest();
      const sequel = awaitNext === true ? relay.sequelTo(id, hangUp) : undefined;
      return { taken: relay.answer(id, { action: answer.action, content: answer.content }), ...(await sequel) };
    },
    async stop({ id }) {
      if (typeof id !== "string") throw new InvalidRequest();
      relay.calls.thatAsked(id)?.stop();
      return {};
    },
  };
}

/** The binary checks the arguments. */
function forward(name: BinaryOperation, host: PageHost) {
  return async ({ args = {}, workspace, sessionId, callId }: Record<string, unknown>, hangUp: AbortSignal) => {
    if (!isObject(args) || !isStringOrAbsent(workspace) || !isStringOrAbsent(sessionId)) throw new InvalidRequest();
    if (!isStringOrAbsent(callId)) throw new InvalidRequest();
    const all = host.workspaces();
    const registered = all.find(({ path, sessionIds }) =>
      sessionId ? sessionIds.includes(sessionId) : path === workspace,
    );
    if (sessionId && !registered) return { failure: noWorkspace };

    const added = name === "overview" && { workspaces: all.map(({ path, title }) => ({ path, title })) };
    const place = { workspace: registered?.path ?? workspace, title: registered?.title };
    return host.run(name, { ...args, ...added }, place, hangUp, callId).then(
      (value) => ({ value }),
      (error: Error) => ({ failure: failureOf(error) }),
    );
  };
}

function isAnswer(value: unknown): value is Answer {
  if (!isObject(value)) return false;
  const { action, content = {} } = value;
  return decisions.some((decision) => decision === action) && isObject(content) && areStrings(Object.values(content));
}

function areStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

function isStringOrAbsent(value: unknown): value is string | undefined {
  return value === undefined || typeof value === "string";
}
