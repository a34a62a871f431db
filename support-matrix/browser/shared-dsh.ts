import { after } from "node:test";
import { openInBrowser } from "../harness/browser.ts";

/** One DSH for a whole file, because starting one is slow: each test goes on from where the last one stopped. */
export async function openForThisFile(home, options = {}) {
  const opened = new AsyncDisposableStack();
  after(() => opened.disposeAsync());
  opened.use(home);
  return opened.use(await openInBrowser(home, options));
}
