// An HTTP client that plays the plugin's page: it polls for questions and answers them.

import { type Answer, type Operations, type PendingQuestion, pagePath } from "../../npm/host/page-protocol.ts";

/** What the user does with a dialog. Without an answer, it stays open. `origin` is DSH's own. */
export type DialogUser = (dialog: PendingQuestion, origin: string) => Answer | undefined | Promise<Answer | undefined>;

export class ScriptedPage {
  /** Every question that was shown, in order. */
  readonly dialogs: PendingQuestion[] = [];
  readonly #origin: string;
  readonly #login: { cookie?: string };
  readonly #closing = new AbortController();

  constructor(origin: string, cookie?: string) {
    this.#origin = origin;
    this.#login = cookie ? { cookie } : {};
  }

  /** Returns at once, and from then on the page counts as open. */
  async pending(): Promise<PendingQuestion[]> {
    return (await this.#post("questions", {})).questions;
  }

  /** Shows each new question to the user. It ends only by rejecting, as it does when the page is closed. */
  async watch(user: DialogUser): Promise<never> {
    for (let seen: string[] = []; ; ) {
      const { questions } = await this.#post("questions", { seen });
      for (const dialog of questions.filter(({ id }) => !seen.includes(id))) {
        this.dialogs.push(dialog);
        const answer = await user(dialog, this.#origin);
        if (answer) await this.#post("answer", { id: dialog.id, answer });
      }
      seen = questions.map(({ id }) => id);
    }
  }

  [Symbol.dispose](): void {
    this.#closing.abort();
  }

  async #post<Name extends keyof Operations>(op: Name, request: Operations[Name]["request"]) {
    const response = await fetch(this.#origin + pagePath, {
      method: "POST",
      headers: { "content-type": "application/json", origin: this.#origin, ...this.#login },
      body: JSON.stringify({ op, ...request }),
      signal: this.#closing.signal,
    });
    if (!response.ok) throw new Error(`The operation ${op} got ${response.status}: ${await response.text()}`);
    return (await response.json()) as Operations[Name]["reply"];
  }
}
