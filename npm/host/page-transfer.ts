// The route for the console's imports and exports. A file is too large for a message to the binary, so it lies in a
// private folder for the length of the call.

import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { transferHeader, uploadLimitBytes } from "./page-protocol.ts";
import { type Handlers, InvalidRequest, isObject, parseObject, refusal, refusalOf } from "./page-route.ts";

/** Takes a form of `request` and perhaps `file`, and gives one of `reply` and each `file` that was exported. */
export async function serveTransfer(handlers: Handlers, request: Request): Promise<Response> {
  // Another site can send a form without a preflight, but not with a header of ours.
  if (!request.headers.has(transferHeader)) return refusal(400, "INVALID_INPUT");
  try {
    const form = await request.formData().catch(() => Promise.reject(new InvalidRequest()));
    const { op, args, ...place } = parseObject(String(form.get("request")));
    const file = form.get("file");
    if (op !== "importFile" && op !== "exportFiles") return refusal(400, "UNKNOWN_OPERATION");
    if (!isObject(args) || (op === "importFile") !== file instanceof File) throw new InvalidRequest();
    if (file instanceof File && file.size > uploadLimitBytes) return refusal(413, "TOO_LARGE");

    return await inPrivateFolder(async (folder) => {
      const upload = file instanceof File ? await save(file, folder) : undefined;
      const reply = await handlers[op]({ ...place, args: { ...args, folder, upload } }, request.signal);
      const answer = new FormData();
      answer.set("reply", JSON.stringify(reply));
      for (const name of upload ? [] : await readdir(folder)) {
        answer.append("file", new Blob([await readFile(join(folder, name))]), name);
      }
      return new Response(answer);
    });
  } catch (error) {
    return refusalOf(error);
  }
}

async function inPrivateFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "dbhub-live-"));
  try {
    return await use(folder);
  } finally {
    // If it cannot be removed, the reply still matters more: it may report a commit.
    await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}

/** Keeps what it can of the name, since that gives the format, and the preview shows it. */
async function save(file: File, folder: string): Promise<string> {
  const mostCharacters = 60;
  const plain = [...file.name.replace(/[^\p{L}\p{N}._-]/gu, "_")].slice(-mostCharacters).join("");
  const name = extname(plain).length > 1 ? plain : `${plain}_`;
  await writeFile(join(folder, name), file.stream(), { mode: 0o600 });
  return name;
}
