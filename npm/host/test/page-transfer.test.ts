import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { transferHeader } from "../page-protocol.ts";
import { servePage } from "../page-route.ts";
import { serveTransfer } from "../page-transfer.ts";

function send(handlers, request, file = undefined, headers = { [transferHeader]: "1" }) {
  const body = new FormData();
  body.set("request", JSON.stringify(request));
  if (file) body.set("file", file);
  return serveTransfer(handlers, new Request("http://dsh.test", { method: "POST", headers, body }));
}

for (const [name, saved] of [
  ["订单 (1).csv", "订单__1_.csv"],
  ["../up.csv", ".._up.csv"],
  ["..", ".._"],
  [`${"长".repeat(200)}.csv`, `${"长".repeat(56)}.csv`],
]) {
  test(`an upload is saved as ${saved.slice(-12)} in a private folder, which ends with the call`, async () => {
    let lent = "";
    async function importFile({ args: { folder, upload } }) {
      lent = folder;
      return { value: [upload, readFileSync(join(folder, upload), "utf8"), statSync(folder).mode & 0o077] };
    }
    const request = { op: "importFile", args: { folder: "/elsewhere", upload: "other" } };
    const answer = await (await send({ importFile }, request, new File(["a\r\n1\n"], name))).formData();
    assert.deepEqual(JSON.parse(answer.get("reply")), { value: [saved, "a\r\n1\n", 0] });
    assert.deepEqual([answer.has("file"), existsSync(lent)], [false, false]);
  });
}

test("an export comes back byte for byte, and its folder is removed after a failure too", async () => {
  const bytes = Uint8Array.of(0, 255, 13, 10, 200);
  let lent = "";
  async function exportFiles({ args: { folder, fails } }) {
    lent = folder;
    writeFileSync(join(folder, "生产库.xlsx"), bytes);
    return fails ? Promise.reject(new Error("hunter2")) : { value: {} };
  }
  const file = (await (await send({ exportFiles }, { op: "exportFiles", args: {} })).formData()).get("file");
  assert.deepEqual([file.name, await file.bytes()], ["生产库.xlsx", bytes]);

  const failed = await send({ exportFiles }, { op: "exportFiles", args: { fails: true } });
  assert.deepEqual([await failed.json(), existsSync(lent)], [{ error: "INTERNAL" }, false]);
});

test("each route takes only its own operations, and a form needs the page's header", async () => {
  const run = async () => ({ value: {} });
  const handlers = { importFile: run, exportFiles: run, remove: run };
  const body = JSON.stringify({ op: "exportFiles", args: { folder: "/elsewhere" } });
  const headers = { "content-type": "application/json" };
  const refused = await Promise.all([
    servePage(handlers, new Request("http://dsh.test", { method: "POST", headers, body })),
    send(handlers, { op: "remove", args: {} }),
    send(handlers, { op: "importFile", args: {} }),
    send(handlers, { op: "exportFiles", args: {} }, undefined, {}),
  ]);
  assert.deepEqual(await Promise.all(refused.map(async (response) => (await response.json()).error)), [
    "UNKNOWN_OPERATION",
    "UNKNOWN_OPERATION",
    "INVALID_INPUT",
    "INVALID_INPUT",
  ]);
});
