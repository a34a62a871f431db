// Who answers each kind of question from the binary.

import type { Text } from "./binary-operations.ts";
import type { Credentials } from "./dsh-types.ts";
import type { Elicitation, Reply } from "./mcp-client.ts";
import type { Decision, Question } from "./page-protocol.ts";
import type { Relay } from "./relay.ts";

export interface ApprovalText {
  reason: string;
  /** Later versions of DSH show this instead, in their own language. Earlier ones ignore it. */
  displayReason: Text;
}

/** The DSH session that made the call. The functions fail when DSH has nobody or nothing to ask. */
export interface Caller {
  sessionId?: string;
  callId: string;
  /** DSH's approval service would reject a question without showing it. */
  rejectsUnasked: boolean;
  askApproval(question: ApprovalText, withdraw: AbortSignal): Promise<Decision>;
  credentials(): Credentials;
}

/** Rejects when there is nobody or nothing to ask. */
export async function answerQuestion(
  { message, question }: Elicitation,
  caller: Caller,
  relay: Relay,
  withdraw: AbortSignal,
): Promise<Reply> {
  const approval = { reason: message[relay.pageIsOpen ? relay.language : "en"], displayReason: message };
  if (!question) {
    // DSH's rejection would be taken for the user's.
    if (caller.rejectsUnasked) throw new Error("DSH does not ask in this session");
    return relay.announce(caller, caller.askApproval(approval, withdraw));
  }
  switch (question.kind) {
    case "variable":
      return lookedUp(process.env[nameIn(question)]);
    case "credential":
      return lookedUp((await caller.credentials().resolve(nameIn(question)))?.value);
    case "forgetCredential":
      await caller.credentials().unset(nameIn(question));
      return "accept";
    case "confirm":
      if (!relay.pageIsOpen && !caller.rejectsUnasked) return caller.askApproval(approval, withdraw);
  }
  return relay.ask({ message, question, sessionId: caller.sessionId, callId: caller.callId }, withdraw);
}

function nameIn({ name }: Question): string {
  if (!name) throw new Error("the question names nothing");
  return name;
}

/** Tests the type, because `process.env` inherits members such as `constructor`. */
function lookedUp(value: unknown): Reply {
  return typeof value === "string" ? { action: "accept", content: { value } } : "decline";
}
