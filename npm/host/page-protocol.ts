// What the page and the shim say to each other. It imports nothing, so that both halves can bundle it.

/** Takes a POST of a JSON object, whose `op` names the operation. */
export const pagePath = "/api/dsh-dbhub-live/page";

/** The binary's description of what it needs. The shim reads only `kind` and `name`. */
export interface Question {
  kind: string;
  name?: string;
  topic?: string;
  destination?: string;
  problem?: string;
  fields?: { name: string; label: string; secret?: boolean; value?: string }[];
  choices?: { value: string; label: string }[];
}

export interface PendingQuestion {
  id: string;
  message: string;
  question: Question;
  sessionId?: string;
  callId: string;
}

export const decisions = ["accept", "decline", "cancel"] as const;

export type Decision = (typeof decisions)[number];

export interface Answer {
  action: Decision;
  /** By field name. A choice is the field `choice`. */
  content?: Record<string, string>;
}

export interface Operations {
  /** A long poll, held while the pending questions' ids are those in `seen`. Without `seen` it returns at once. */
  questions: { request: { seen?: string[] }; reply: { questions: PendingQuestion[] } };
  /** `taken` is false if the question has been answered or withdrawn. */
  answer: { request: { id: string; answer: Answer }; reply: { taken: boolean } };
}
