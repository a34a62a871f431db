import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { zstdDecompressSync } from "node:zlib";
import type { DshHome } from "./dsh-home.ts";

/** The decoded text of every session that has run in this home. */
export function readSessionLogs(home: DshHome): string {
  return globSync(join(home.path, "sessions/**/*.zstd"))
    .map((file) => decodeFrames(readFileSync(file)))
    .join("");
}

/** DSH appends a frame for each batch of events, and one call to zlib decodes only the first. */
function decodeFrames(compressed: Buffer): string {
  const frames = [];
  for (let rest = compressed; rest.length > 0; ) {
    // Node's types do not know that `info` changes the result.
    const { buffer, engine } = zstdDecompressSync(rest, { info: true }) as unknown as {
      buffer: Buffer;
      engine: { bytesWritten: number };
    };
    frames.push(buffer);
    rest = rest.subarray(engine.bytesWritten);
  }
  return Buffer.concat(frames).toString();
}
