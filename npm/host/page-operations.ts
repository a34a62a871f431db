// Everything that the page may ask of the shim.

import { type Answer, decisions } from "./page-protocol.ts";
import { type Handlers, InvalidRequest, isObject } from "./page-route.ts";
import type { Relay } from "./relay.ts";

export function pageOperations(relay: Relay): Handlers {
  return {
    async questions({ seen }, hangUp) {
      if (seen !== undefined && !areStrings(seen)) throw new InvalidRequest();
      return { questions: await relay.poll(seen, hangUp) };
    },
    async answer({ id, answer }) {
      if (typeof id !== "string" || !isAnswer(answer)) throw new InvalidRequest();
      return { taken: relay.answer(id, { action: answer.action, content: answer.content }) };
    },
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
