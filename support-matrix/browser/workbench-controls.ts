// What a user does in the workbench's console, in English.

import { openPage } from "../harness/browser.ts";
import { button, dialog, line } from "./controls.ts";

export async function openConsole(tab, env) {
  await button(line(await openPage(tab), env), "Open the workbench").click();
  const bench = dialog(tab, "Workbench");
  await bench.getByRole("treeitem").first().waitFor();
  return bench;
}

export const editor = (bench) => bench.getByRole("textbox", { name: "SQL editor" });

export const cell = (bench, name) => bench.getByRole("gridcell", { name, exact: true });

export async function runSql(bench, sql) {
  await bench.getByRole("radio", { name: "SQL", exact: true }).check();
  await editor(bench).fill(sql);
  await editor(bench).press("ControlOrMeta+Enter");
}

export async function openTable(bench, name) {
  const search = bench.getByRole("textbox", { name: "Search tables" });
  await search.fill(name);
  await bench.getByRole("treeitem", { name, exact: true }).click();
}

export const clipboard = (tab) => tab.evaluate(() => navigator.clipboard.readText());
