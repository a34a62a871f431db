import type { DshHome } from "./dsh-home.ts";
import { readSessionLogs } from "./session-logs.ts";
import { readStore } from "./store-files.ts";
import type { Turn } from "./turn.ts";

/** Of the places where no secret may be, those that hold this word after a turn. */
export function placesHolding(word: string, home: DshHome, turn: Turn): string[] {
  const { bytes, decoded } = readStore(home);
  const places = {
    "model requests": JSON.stringify(turn.requests),
    logs: readSessionLogs(home) + turn.output,
    "data folder": bytes + decoded,
  };
  return Object.entries(places)
    .filter(([, text]) => text.includes(word))
    .map(([place]) => place);
}
