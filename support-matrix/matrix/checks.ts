// What the plugin must do on every DSH version. The checks use no private call of DSH's and few of its controls,
// since both change from version to version.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import definitions from "../../go/internal/mcpserver/tools.json" with { type: "json" };
import { accessPolicy } from "../../npm/host/policy.ts";
import manifest from "../../package.json" with { type: "json" };
import { launchChromium, openPage, visit } from "../harness/browser.ts";
import { type Database, nativeSql, publicFacts } from "../harness/databases.ts";
import type { DshHome } from "../harness/dsh-home.ts";
import { developmentHost } from "../harness/hosts.ts";
import { placesHolding } from "../harness/leaks.ts";
import { ScriptedPage } from "../harness/scripted-page.ts";
import type { Turn } from "../harness/turn.ts";
import { logIn } from "../harness/web-dsh.ts";

/** What the checks look at. Each part is made when it is first asked for, and rejects if that failed. */
export interface Rig {
  version: string;
  postgres: Database;
  /** A headless turn on a read-only connection: list, select, delete. */
  headless(): Promise<{ home: DshHome; turn: Turn }>;
  /** The web profile, running, with the same connection. */
  web(): Promise<{ home: DshHome; url: string; origin: string }>;
}

export const connectionName = "prod";

/** Thrown by a check that cannot be made on this version. */
export class NotApplicable extends Error {}

/** In order: the last removes the plugin. A message is recorded, so it quotes nothing that DSH printed. */
export const checks: Record<string, (rig: Rig) => Promise<void>> = {
  async "The plugin loads"(rig) {
    const { url, origin } = await rig.web();
    using page = new ScriptedPage(origin, await logIn(url));
    assert.deepEqual(await page.pending(), [], "its route gave a wrong answer");
  },

  async "Four tools and the policy reach the model"(rig) {
    const { tools = [], messages = [] } = (await rig.headless()).turn.requests.find(({ tools }) => tools) ?? {};
    const missing = definitions.map(({ name }) => name).filter((name) => !tools.some((t) => t.function.name === name));
    assert.ok(missing.length === 0, `the model was not offered ${missing.join(", ")}`);
    assert.ok(JSON.stringify(messages).includes(JSON.stringify(accessPolicy).slice(1, -1)), "the policy is missing");
  },

  async "A query returns rows"(rig) {
    const [, selected = ""] = (await rig.headless()).turn.results;
    assert.match(selected, /^\["washer"\]$/m, "the model did not get the row");
  },

  async "Read-only refuses a write"(rig) {
    const [, , deleted = ""] = (await rig.headless()).turn.results;
    assert.equal(nativeSql(rig.postgres, "SELECT count(*) FROM items"), "3", "the rows were deleted");
    assert.match(deleted, /READONLY_VIOLATION/, "the model was not told READONLY_VIOLATION");
  },

  async "The password and the account are absent"(rig) {
    const { home, turn } = await rig.headless();
    const control = placesHolding(publicFacts(rig.postgres).database, home, turn);
    assert.deepEqual(control, ["model requests", "logs", "data folder"], "the search missed the database's name");
    const leaks = [rig.postgres.password, rig.postgres.user].flatMap((canary) => placesHolding(canary, home, turn));
    assert.ok(leaks.length === 0, `found in: ${leaks.join(", ")}`);
  },

  async "The channel refuses a caller without the cookie"(rig) {
    if (rig.version === developmentHost) throw new NotApplicable("this version has no login");
    const { url, origin } = await rig.web();
    using user = new ScriptedPage(origin, await logIn(url));
    using stranger = new ScriptedPage(origin);
    await user.pending();
    await assert.rejects(stranger.pending(), /got 401/, "a caller without the cookie was not given 401");
  },

  async "The page renders without console errors"(rig) {
    const { home, url } = await rig.web();
    await using browser = await launchChromium(home);
    const tab = await browser.newPage({ locale: "en-US" });
    const errors: string[] = [];
    tab.on("pageerror", (error) => errors.push(error.message));
    tab.on("console", (message) => message.type() === "error" && errors.push(message.text()));

    await visit(tab, url);
    const page = await openPage(tab);
    await page.getByRole("listitem", { name: connectionName, exact: true }).waitFor();
    assert.ok(errors.length === 0, `the console has errors\n${errors.join("\n")}`);
  },

  async "Removal keeps the data"(rig) {
    const { home } = await rig.headless();
    const files = ["connections.json", "secret.key"].map((name) => join(home.store, name));
    const contents = () => files.map((file) => existsSync(file) && readFileSync(file, "latin1"));
    const before = contents();
    assert.ok(before.every(Boolean), "nothing was stored");

    home.plugin("remove", manifest.name);
    assert.ok(!existsSync(join(home.profileFolder, "node_modules", manifest.name)), "the package is still there");
    assert.ok(
      contents().every((content, index) => content === before[index]),
      "the stored connections were lost",
    );
  },
};
