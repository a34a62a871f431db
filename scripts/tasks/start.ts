// npm start: installs the packed plugin into a scratch DSH home, and shows a scripted model using it.
// With --web, it serves that home to a browser instead.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { parseArgs } from "node:util";
import { DshHome } from "../../support-matrix/harness/dsh-home.ts";
import { developmentHost } from "../../support-matrix/harness/hosts.ts";
import {
  configure,
  executeSql,
  listSources,
  type ScriptedCall,
  searchObjects,
} from "../../support-matrix/harness/scripted-model.ts";
import { runTurn } from "../../support-matrix/harness/turn.ts";
import { addWorkspace, startWebDsh } from "../../support-matrix/harness/web-dsh.ts";
import { pack } from "../../toolchain/pack.ts";

const bestSellers =
  "SELECT p.name, sum(o.quantity) AS sold, sum(o.quantity * p.price_cents) AS cents " +
  "FROM orders o JOIN products p ON p.id = o.product_id GROUP BY p.id ORDER BY cents DESC";

const reads = [listSources, searchObjects("dev", "table"), executeSql("dev", bestSellers)];
const refusedWrite = executeSql("dev", "DELETE FROM orders");

function createSample(file: string): void {
  using database = new DatabaseSync(file);
  database.exec(readFileSync(new URL("../sample.sql", import.meta.url), "utf8"));
}

async function showTurn(home: DshHome): Promise<void> {
  console.log("Running DSH with a scripted model");
  const script = [...reads, refusedWrite];
  const { results } = await runTurn(home, script);

  for (const [step, call] of script.entries()) {
    const result = results[step] ?? "Error: no result";
    console.log(`\nmodel> ${call.tool} ${JSON.stringify(call.args)}\n${result.trimEnd().replace(/^/gm, "  ")}`);
    if (result.startsWith("Error: ") !== (call === refusedWrite)) process.exitCode = 1;
  }
}

const prompts = `The model is a script. It understands these messages:

  demo          lists the sources, searches the schema, runs a query and tries a write
  configure     sets up a connection through the dialog
  NAME: SQL     runs the SQL on that connection, as in  dev: SELECT * FROM products`;

function callsFor(prompt: string): ScriptedCall[] | undefined {
  const [, source, sql] = prompt.match(/^(\S+?) ?: (.+)/s) ?? [];
  if (source && sql) return [executeSql(source, sql)];
  if (prompt === "configure") return [configure({ env: "new" })];
  return prompt === "demo" ? [...reads, refusedWrite] : undefined;
}

async function serveToBrowser(home: DshHome): Promise<void> {
  const interrupted = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  await using web = await startWebDsh(home, callsFor, { limitMs: 0 });
  await addWorkspace(web.origin, home.workspace);
  console.log(
    `\nOpen ${web.url} and choose Databases in the sidebar. Ctrl-C stops DSH and deletes its home.\n\n${prompts}`,
  );
  await Promise.race([interrupted, web.crashed]);
}

const { web } = parseArgs({ options: { web: { type: "boolean" } } }).values;

console.log("Building and packing the plugin");
pack();

console.log(`Installing it into a scratch home of DSH ${developmentHost} with \`dsh plugin add\``);
using home = new DshHome({ profile: web ? "web" : "headless" });

console.log("Adding a SQLite sample with `dbhub-live add dev --access read-only`");
const sample = join(home.workspace, "shop.db");
createSample(sample);
home.addConnection("dev", `sqlite://${sample}`, "--access", "read-only");

await (web ? serveToBrowser(home) : showTurn(home));
