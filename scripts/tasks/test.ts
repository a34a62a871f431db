// npm test [-- STEP...]

import { runSuites, serverVersions } from "../../support-matrix/matrix/servers.ts";
import { succeeds } from "../../toolchain/command.js";
import { provideCCompiler, provideDatabaseServers, requireGo } from "../../toolchain/provision.ts";
import { runSteps } from "../steps.ts";

function nodeTests(files: string, ...flags: string[]): boolean {
  return succeeds(process.execPath, ["--test", "--test-reporter=spec", "--test-timeout=300000", ...flags, files]);
}

runSteps({
  go() {
    requireGo();
    provideCCompiler();
    provideDatabaseServers();
    const passed = succeeds("go", ["test", "-C", "go", "-race", "-timeout=40m", "./..."]);
    // `go test` hides the output of a package that passes, skips included.
    if (!process.env.DBHUB_TEST_SQLSERVER_DSN) {
      console.log("SKIPPED: the conformance suite on SQL Server. Set DBHUB_TEST_SQLSERVER_DSN to run it.");
    }
    return passed;
  },
  servers() {
    const results = serverVersions.filter(({ inCI }) => inCI).map(runSuites);
    for (const { version, status, passed } of results) console.log(`${version}: ${status}, ${passed} tests passed`);
    return results.every(({ status }) => status === "passed");
  },
  shim: () => nodeTests("npm/{host,client}/test/*.test.ts"),
  scripts: () => nodeTests("scripts/test/*.test.ts"),
  matrix: () => nodeTests("support-matrix/matrix/test/*.test.ts"),
  // One file at a time, because they share the database servers.
  e2e: () =>
    nodeTests(
      "support-matrix/e2e/*.test.ts",
      "--test-global-setup=support-matrix/e2e/setup.ts",
      "--test-concurrency=1",
    ),
  browser: () =>
    nodeTests(
      "support-matrix/browser/*.test.ts",
      "--test-global-setup=support-matrix/browser/setup.ts",
      "--test-concurrency=1",
    ),
});
