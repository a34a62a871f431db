import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { accessPolicy } from "../../npm/host/policy.ts";
import { closeSettings, openPage, sidebarEntry } from "../harness/browser.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { executeSql } from "../harness/scripted-model.ts";
import { button, choose, copyWith, failure, fillIn, gone, line, setSwitch } from "./controls.ts";
import { runningServers } from "./setup.ts";
import { openForThisFile } from "./shared-dsh.ts";

const { postgres } = runningServers();
const home = new DshHome({ profile: "web" });

const longName = "a_database_whose_name_is_a_good_deal_longer_than_most";
const plaintext = join(home.store, "credentials.json");
mkdirSync(home.store, { recursive: true, mode: 0o700 });
writeFileSync(
  plaintext,
  JSON.stringify({ [home.workspace]: { environments: { prod: { dsn: postgres.url, source: "user" } } } }),
);

let registryRequests = 0;
const registry = createServer((_request, response) => {
  registryRequests++;
  response.end(JSON.stringify({ "dist-tags": { latest: "99.1.0" } }));
});
await once(registry.listen(0, "127.0.0.1"), "listening");

const dsh = await openForThisFile(home, {
  env: { npm_config_registry: `http://127.0.0.1:${registry.address().port}` },
  config: {
    exportDir: "pinned",
    connections: { fixed: { url: `postgres://replica.reports.example.test/${longName}` } },
  },
});
const { tab } = dsh;
after(() => registry.close());

const page = await openPage(tab);

/** Makes a change on the Settings tab, and then has the model run a query. */
async function queryAfter(change) {
  await choose(page, "Settings");
  await change();
  await closeSettings(tab);
  const [result] = await dsh.chat([executeSql("prod", "SELECT name FROM items ORDER BY id")]);
  await openPage(tab);
  const { messages } = dsh.transcript().requests.findLast(({ tools }) => tools);
  return { result, hasPolicy: messages[0].content.includes(accessPolicy) };
}

test("an earlier version's plaintext is removed once the user says so", async () => {
  await button(page, "Remove them").waitFor();
  assert.equal(existsSync(plaintext), true);
  await button(page, "Remove them").click();
  await gone(button(page, "Remove them"));
  assert.equal(existsSync(plaintext), false);
  await line(page, "prod").waitFor();
});

test("what the config block declares or pins is shown, and cannot be changed", async () => {
  const controls = ["Edit", "Duplicate", "Delete"].map((name) => button(line(page, "fixed"), name));
  for (const control of [...controls, line(page, "fixed").getByRole("combobox")])
    assert.equal(await control.isDisabled(), true);
  await choose(page, "Settings");
  assert.equal(await page.getByLabel("Export folder").isDisabled(), true);
  assert.equal(await page.getByLabel("Export folder").inputValue(), join(home.path, "pinned"));
});

test("a newer version is offered with its command", async () => {
  await button(page, "Upgrade to 99.1.0").click();
  assert.equal(await copyWith(button(page, "Copy the command")), "dsh plugin --profile web up dsh-dbhub-live@99.1.0");
});

test("disabled, the tools say so and the policy and the sidebar entry go; enabled, they are back", async () => {
  const off = await queryAfter(() => setSwitch(page, "Database tools", false));
  assert.match(off.result, /PLUGIN_DISABLED/);
  assert.equal(off.hasPolicy, false);
  await page.getByText("Disabled · 2 connections").waitFor();
  await gone(sidebarEntry(tab).and(tab.locator("[aria-label]")));

  const on = await queryAfter(() => setSwitch(page, "Database tools", true));
  assert.match(on.result, /washer/);
  assert.equal(on.hasPolicy, true);
});

test("the policy and the row limit take effect at once", async () => {
  const { result, hasPolicy } = await queryAfter(async () => {
    await fillIn(page, { "Default row limit": 20_000 });
    await tab.keyboard.press("Enter");
    await failure(page, "The input is not valid");
    await fillIn(page, { "Default row limit": 2 });
    await tab.keyboard.press("Tab");
    await page.locator('input[value="2"]').waitFor();
    await setSwitch(page, "Access policy", false);
  });
  assert.match(result, /\(2 rows; truncated/);
  assert.equal(hasPolicy, false);
});

test("the Plugins row and the sidebar lead to the same page, and the registry was asked once", async () => {
  await closeSettings(tab);
  await line(await openPage(tab, "plugins"), "prod").waitFor();
  await closeSettings(tab);
  await button(await openPage(tab, "sidebar"), "Upgrade to 99.1.0").waitFor();
  assert.equal(registryRequests, 1);

  await choose(page, "Settings");
  await setSwitch(page, "Sidebar entry", false);
  await gone(sidebarEntry(tab));
  await setSwitch(page, "Sidebar entry", true);
  await sidebarEntry(tab).waitFor();
});

test("in Chinese, from a phone to a wide page, nothing overflows and the database is never cut", async () => {
  for (const width of [1440, 900, 360]) {
    const chinese = await dsh.newWindow({ locale: "zh-CN", colorScheme: "dark", viewport: { width, height: 800 } });
    const laidOut = await openPage(chinese, "sidebar");
    await laidOut.getByText("运行中 · 2 个连接").waitFor();
    const fits = await laidOut.getByText(longName).evaluate((name) => {
      const holds = (element) => element.scrollWidth <= element.clientWidth;
      return [name, name.parentElement, name.closest("section")].map(holds);
    });
    assert.deepEqual(fits, [true, true, true], `at ${width} pixels`);
    await chinese.close();
  }
  assert.deepEqual(dsh.errors, []);
});
