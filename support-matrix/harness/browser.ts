// Real DSH in Chromium, with a scripted model. Every use of DSH's own controls is in this file.

import { join } from "node:path";
import { type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { provideChromium } from "../../toolchain/provision.ts";
import type { DshHome } from "./dsh-home.ts";
import type { DshOptions } from "./dsh-process.ts";
import { type ScriptedCall, toolResults } from "./scripted-model.ts";
import { describeTurn } from "./turn.ts";
import { addWorkspace, startWebDsh } from "./web-dsh.ts";

/** Only keeps a failure from hanging, on a busy machine too. */
const waitLimitMs = 60_000;

const runLimitMs = 900_000;

const chromiumFlags = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export function launchChromium(home: DshHome) {
  const env = { PATH: process.env.PATH, HOME: join(home.scratch, "browser") };
  return chromium.launch({ executablePath: provideChromium(), args: chromiumFlags, env });
}

/** For a DSH of any version: assumes nothing of its first-run notice but the button, if it shows one. */
export async function visit(tab: Page, url: string): Promise<void> {
  tab.setDefaultTimeout(waitLimitMs);
  await tab.addLocatorHandler(tab.getByRole("button", { name: "Continue", exact: true }), (button) => button.click());
  await tab.goto(url);
}

/** Starts DSH, registers the home's workspace, and opens a first tab. `home` must have the web profile. */
export async function openInBrowser(home: DshHome, options: DshOptions = {}) {
  const scripts = new Map<string, ScriptedCall[]>();
  await using started = new AsyncDisposableStack();
  const boot = (port?: string) =>
    startWebDsh(home, (prompt) => scripts.get(prompt), { limitMs: runLimitMs, ...options }, port);
  let web = await boot();
  started.defer(() => web[Symbol.asyncDispose]());
  await addWorkspace(web.origin, home.workspace);
  const browser = started.use(await launchChromium(home));

  /** What the browser has been sent by the plugin's route and over DSH's sockets. */
  const received: Promise<string>[] = [];
  /** Exceptions that no script in a tab caught. */
  const errors: Error[] = [];

  /** A window has its own storage, language, theme and size. Further tabs come from `newTab`. */
  async function newWindow(settings: BrowserContextOptions = {}): Promise<Page> {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({
      locale: "en-US",
      viewport: { width: 1280, height: 800 },
      permissions,
      ...settings,
    });
    context.setDefaultTimeout(waitLimitMs);
    context.on("weberror", (error) => errors.push(error.error()));
    context.on("page", (tab) =>
      tab.on("websocket", (socket) =>
        socket.on("framereceived", ({ payload }) => received.push(Promise.resolve(String(payload)))),
      ),
    );
    context.on("requestfinished", (request) => {
      if (request.url().includes("/api/"))
        received.push(
          request
            .response()
            .then((response) => response?.text() ?? "")
            .catch(() => ""),
        );
    });
    return load(await context.newPage());
  }
  async function load(tab: Page): Promise<Page> {
    await tab.goto(web.url);
    await composer(tab).waitFor();
    return tab;
  }

  const tab = await newWindow();
  // DSH shows its notice once for each home.
  await tab.getByRole("button", { name: "Continue" }).click();
  await tab.getByRole("dialog").waitFor({ state: "hidden" });

  const running = started.move();
  return {
    tab,
    errors,
    origin: web.origin,
    newWindow,
    newTab: async () => load(await tab.context().newPage()),
    received: async () => (await Promise.all(received)).join("\n"),
    /** All that the model and DSH's output have seen so far. */
    transcript: () => describeTurn(web.dsh, web.model.requests),

    /** Sends a message, to which the model makes these calls. Resolves, when the turn has ended, to their results. */
    async chat(
      calls: ScriptedCall[],
      { prompt = `Request ${scripts.size + 1}`, from = tab, byEnter = false } = {},
    ): Promise<string[]> {
      scripts.set(prompt, calls);
      const ended = web.dsh.nextTurnEnd();
      const earlier = web.model.requests.length;
      await composer(from).fill(prompt);
      if (byEnter) await composer(from).press("Enter");
      else await from.getByRole("button", { name: /^(Send message|发送消息)$/ }).click();
      await Promise.race([ended, web.crashed]);
      const steps = web.model.requests
        .slice(earlier)
        .filter(({ tools }) => tools)
        .map(toolResults);
      return steps.at(-1)?.slice(steps[0]?.length) ?? [];
    },
    /** Ends DSH, and after `whileDown` starts it again on the same port. The tabs stay open. */
    async restart(whileDown: () => Promise<void>): Promise<void> {
      await web[Symbol.asyncDispose]();
      await whileDown();
      web = await boot(new URL(web.origin).port);
    },
    /** Presses Stop from outside the page, as another device would. */
    stopTurn: () => web.dsh.child.send("stop"),
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}

export function composer(tab: Page): Locator {
  return tab.locator("textarea:enabled:not([readonly])");
}

export function answerApproval(tab: Page, answer: "Allow once" | "Reject"): Promise<void> {
  return tab.getByRole("button", { name: answer, exact: true }).click();
}

const pageName = /^(Databases|数据库)$/;

export function sidebarEntry(tab: Page): Locator {
  return tab.getByRole("button", { name: pageName });
}

/** Opens the plugin's page by one of its three entries, and returns it once it has loaded. */
export async function openPage(tab: Page, entry: "settings" | "sidebar" | "plugins" = "settings"): Promise<Locator> {
  const settings = tab.getByRole("dialog");
  if (entry === "sidebar") await sidebarEntry(tab).click();
  else await tab.getByRole("button", { name: /^(Settings|设置)$/ }).click();
  if (entry === "settings") await settings.getByRole("button", { name: pageName }).click();
  if (entry === "plugins") {
    await settings.getByRole("button", { name: "Plugins" }).click();
    await settings.getByRole("tab", { name: "Configure" }).click();
  }
  const page = tab.getByRole("region", { name: pageName });
  await page.getByRole("radiogroup").waitFor();
  return page;
}

/** Leaves Settings for the conversation. */
export async function closeSettings(tab: Page): Promise<void> {
  await tab.keyboard.press("Escape");
  await tab.getByRole("dialog").waitFor({ state: "hidden" });
}
