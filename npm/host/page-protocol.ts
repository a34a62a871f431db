// What the page and the shim say to each other. It imports only types, so that both halves can bundle it.

import type { Question as AskedOfUser, BinaryOperations, Failure, Text } from "./binary-operations.ts";

/** Takes a POST of a JSON object, whose `op` names the operation. */
export const pagePath = "/api/dsh-dbhub-live/page";

/** Takes a GET, and gives the script of the browser's second bundle. */
export const workbenchPath = "/api/dsh-dbhub-live/workbench.js";

/** Takes a POST of a form, with the header below, for an import or an export. */
export const transferPath = "/api/dsh-dbhub-live/transfer";

export const transferHeader = "x-dbhub-live-transfer";

/** DSH holds an upload in memory. */
export const uploadLimitBytes = 100 * 1024 * 1024;

/** The binary's description of what it needs. The shim reads only `kind` and `name`. */
export interface Question extends AskedOfUser {
  /** The variable or the credential that the shim is asked for. */
  name?: string;
}

export interface PendingQuestion {
  id: string;
  message: Text;
  question: Question;
  sessionId?: string;
  callId: string;
  /** The connection as the model named it. */
  connection?: string;
}

/** A call that waits in DSH's own approval panel. */
export interface AwaitedApproval {
  id: string;
  sessionId?: string;
  callId: string;
}

/** How a call ended. */
export interface Ending {
  failure?: Failure;
}

export const decisions = ["accept", "decline", "cancel"] as const;

export type Decision = (typeof decisions)[number];

export interface Answer {
  action: Decision;
  /** By field name. A choice is the field `choice`. */
  content?: Record<string, string>;
}

export type BinaryOperation = keyof BinaryOperations;

/** The workspace in which an operation runs: by its path, or that of a session. */
export interface Place {
  workspace?: string;
  sessionId?: string;
}

/** What the shim passes on to `dbhub-live page`. */
type ForwardedOperations = {
  [Name in BinaryOperation]: {
    /** `callId` is the page's own name for the call, by which it knows the questions that come from it. */
    request: Place & { args: BinaryOperations[Name]["request"]; callId?: string };
    reply: { value: BinaryOperations[Name]["reply"] } | { failure: Failure };
  };
};

export interface Operations extends ForwardedOperations {
  /**
   * A long poll, held while the pending questions' ids are those in `seen`. Without `seen` it returns at once.
   * With `seenApprovals` it follows the approvals in the same way.
   */
  questions: {
    request: { seen?: string[]; seenApprovals?: string[]; language?: keyof Text };
    reply: { questions: PendingQuestion[]; approvals?: AwaitedApproval[] };
  };
  /**
   * `taken` is false if the question has been answered or withdrawn.
   * With `awaitNext`, the reply is held until the same call asks again or ends, and says which.
   */
  answer: {
    request: { id: string; answer: Answer; awaitNext?: boolean };
    reply: { taken: boolean; next?: PendingQuestion; ended?: Ending };
  };
  /** Stops the call that asked a question, which may have been answered since. */
  stop: { request: { id: string }; reply: Record<string, never> };
}
