// npm run matrix [-- --only VERSION] [--dsh PATH] [--report]: runs the checks on each DSH version and records them.

import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { startDatabases } from "../../support-matrix/harness/databases.ts";
import { installDsh } from "../../support-matrix/matrix/install.ts";
import { writeReports } from "../../support-matrix/matrix/report.ts";
import { type Result, thisRun, writeResult } from "../../support-matrix/matrix/results.ts";
import { runChecks } from "../../support-matrix/matrix/run.ts";
import versions from "../../support-matrix/matrix/versions.json" with { type: "json" };
import { outputOf, stop } from "../../toolchain/command.js";
import { pack } from "../../toolchain/pack.ts";

const known = [...versions.declared, versions.development];

const { values: options } = parseArgs({
  options: { only: { type: "string" }, dsh: { type: "string" }, report: { type: "boolean" } },
});

/** npm runs its scripts in the checkout, wherever it was called from. */
const givenDsh = options.dsh && resolve(process.env.INIT_CWD ?? ".", options.dsh);

function chooseVersions(): string[] {
  const { only } = options;
  if (!givenDsh) {
    if (only && !known.includes(only)) stop(`${only} is not in the matrix. Choose from: ${known.join(", ")}.`);
    return only ? [only] : known;
  }
  const version = outputOf(process.execPath, [givenDsh, "--version"])?.trim();
  if (!version) stop(`${givenDsh} did not print a version. Give the path of DSH's script, such as its lib/bin.js.`);
  if (only && only !== version) stop(`${givenDsh} is DSH ${version}, not ${only}.`);
  return [version];
}

async function tryVersion(version: string): Promise<Result> {
  let dsh: string;
  try {
    dsh = givenDsh ? realpathSync(givenDsh) : installDsh(version);
  } catch (error) {
    return { status: "not run", reason: (error as Error).message };
  }
  // A server each, because a version on which the write gets through spoils the rows.
  await using servers = await startDatabases(["postgres"]);
  return await runChecks({ version, dsh, postgres: servers.databases.postgres });
}

if (!options.report) {
  const chosen = chooseVersions();
  const run = thisRun();
  pack();
  for (const version of chosen) {
    console.log(`\n== DSH ${version}`);
    const result = await tryVersion(version);
    console.log(`DSH ${version}: ${[result.status, result.reason].filter(Boolean).join(", ")}`);
    if (result.status !== "passed") process.exitCode = 1;

    if (known.includes(version)) writeResult(version, { ...run, ...result });
    else console.log("It is not in the matrix, so nothing is recorded.");
  }
}
writeReports();
