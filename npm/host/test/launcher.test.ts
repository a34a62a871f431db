import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { binary, launcher } from "./fake-dsh.ts";

test("the launcher hands over arguments, stdio and the exit code", () => {
  writeFileSync(binary, '#!/bin/sh\ncat\necho "$2" >&2\nexit 7\n');
  const { status, stdout, stderr } = spawnSync(process.execPath, [launcher, "add", "my prod"], {
    input: "a URL",
    encoding: "utf8",
  });
  assert.deepEqual({ status, stdout, stderr }, { status: 7, stdout: "a URL", stderr: "my prod\n" });
});

test("the launcher passes SIGTERM on and waits for the binary", async () => {
  writeFileSync(binary, "#!/bin/sh\ntrap 'exit 9' TERM\necho ready\nread line\n");
  const child = spawn(process.execPath, [launcher]);
  await once(child.stdout, "data");
  child.kill("SIGTERM");
  assert.deepEqual(await once(child, "exit"), [9, null]);
});
