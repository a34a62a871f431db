// Masks in the connection editor, checked against what the model is then sent.

import assert from "node:assert/strict";
import { test } from "node:test";
import { closeSettings, openPage } from "../harness/browser.ts";
import { nativeSql } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { executeSql } from "../harness/scripted-model.ts";
import { button, dialog, failure, field, fillIn, gone, line, loosening, submit } from "./controls.ts";
import { runningServers } from "./setup.ts";
import { openForThisFile } from "./shared-dsh.ts";

const { postgres } = runningServers();
nativeSql(postgres, "CREATE DATABASE people");
const people = postgres.url.replace(/\w+$/, "people");
const home = new DshHome({ profile: "web" });
home.addConnection("setup", people, "--access=write");
home.cli([
  "sql",
  "setup",
  `CREATE TABLE staff (email text, api_token text, memo text, "<i>x</i>_password" text);
   INSERT INTO staff VALUES ('al@shop.example', 't0ps3cret', 'calls often', NULL);
   CREATE VIEW logins AS SELECT api_token AS handle FROM staff`,
]);
home.cli(["remove", "setup"]);
home.addConnection("prod", people);
const dsh = await openForThisFile(home);
const page = await openPage(dsh.tab);

async function editMasks(env) {
  await button(line(page, env), "Edit").click();
  const form = dialog(page, `Edit ${env}`);
  await form.locator("summary", { hasText: "Masks" }).press("Enter");
  return form;
}

async function whatTheModelSees() {
  await closeSettings(dsh.tab);
  const [result] = await dsh.chat([executeSql("prod", "SELECT email, api_token, memo FROM staff")]);
  await openPage(dsh.tab);
  return result.match(/al@shop.example|t0ps3cret|calls often/g) ?? [];
}

const reasons = (form) =>
  form
    .getByRole("list", { name: "Covered columns" })
    .getByRole("listitem")
    .evaluateAll((lines) => lines.map(({ children: [name, reason] }) => `${name.textContent}: ${reason.textContent}`));

test("the editor lists what the masks cover and why, and tighter masks are saved without a question", async () => {
  const form = await editMasks("prod");
  await button(form, "List the covered columns").click();
  await form.getByText("These masks cover 3 columns.").waitFor();
  assert.deepEqual(await reasons(form), [
    "logins.handle: It comes from a masked column",
    "staff.api_token: Its name suggests a secret",
    "staff.<i>x</i>_password: Its name suggests a secret",
  ]);
  await field(form, "What is masked").selectOption("personal");
  await line(form, "staff.email").getByText("Its name suggests personal data").waitFor();

  await fillIn(form, { "Also mask these columns": "memo" });
  await gone(line(form, "staff.email"));
  await button(form, "List the covered columns").click();
  await failure(form, "not named with its table");
  await fillIn(form, { "Also mask these columns": "staff.memo, staff.mmo" });
  await gone(form.getByRole("alert"));
  await button(form, "List the covered columns").click();
  await form.getByText("No column staff.mmo was found").waitFor();
  await line(form, "staff.memo").getByText("You named it").waitFor();
  await fillIn(form, { "Also mask these columns": "staff.memo" });
  await submit(form, "Save");
  assert.deepEqual(await whatTheModelSees(), []);
});

test("an exemption, made by keyboard, needs a yes and is in the audit log", async () => {
  const form = await editMasks("prod");
  await button(form, "List the covered columns").press("Enter");
  await button(form, "Exempt staff.api_token").press("Enter");
  await button(form, "Mask staff.api_token").and(form.locator(":focus")).waitFor();
  assert.equal(await field(form, "Never mask these columns").inputValue(), "staff.api_token");
  await button(form, "Save").click();
  assert.match(await loosening(page).innerText(), /Exempted: staff.api_token\./);
  await submit(loosening(page), "Cancel");
  assert.doesNotMatch(home.cli(["list"]), /show-column/);

  await button(form, "Save").click();
  await submit(loosening(page), "Loosen");
  await gone(form);
  assert.match(JSON.parse(home.cli(["audit", "--json"]))[0].statement, /^loosen masks .*show-column=staff.api_token/);
  assert.deepEqual(await whatTheModelSees(), ["t0ps3cret"]);
});

test("a connection's masks outlast an edit, and their tag covers nothing", async () => {
  const form = await editMasks("prod");
  await fillIn(form, { Name: "live" });
  await submit(form, "Save");

  const masks = "mask=personal mask-column=staff.memo show-column=staff.api_token";
  const tag = await line(page, "live").getByTitle(masks).boundingBox();
  const engine = await line(page, "live").getByText("PostgreSQL").boundingBox();
  assert.ok(tag && engine && tag.y + tag.height <= engine.y);
  assert.deepEqual(dsh.errors, []);
});
