// Errors that keep what the browser shows for them. Both halves bundle this file.

import { type Failure, type Text, type View, viewVersion } from "./binary-operations.ts";

/** Its message is for the model, and its view for the user. */
export class CallError extends Error {
  readonly view: View | undefined;

  constructor(message: string, view: View | undefined) {
    super(message);
    this.view = view;
  }
}

/** A cause, which becomes part of a coded error's text. */
export function cause(text: Text): CallError {
  return new CallError(text.en, { version: viewVersion, failure: { code: "", text } });
}

/** An error that does not come from the binary. The model gets the English, unless it has a text of its own. */
export function codedError(code: string, text: Text, forModel = text.en): CallError {
  return new CallError(`${code}: ${forModel}`, { version: viewVersion, failure: { code, text } });
}

export function viewOf(error: unknown): View | undefined {
  return error instanceof CallError ? error.view : undefined;
}

/** An error without a view has no code, and the same text in both languages. */
export function failureOf(error: unknown): Failure {
  const { message } = error as Error;
  return viewOf(error)?.failure ?? { code: "", text: { en: message, zh: message } };
}
