// npm run release:snapshot: builds and packs everything that a release does, and publishes nothing.

import { tarballFolder } from "../../toolchain/pack.ts";
import { buildAllPlatforms } from "../release/goreleaser.ts";

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(2).padStart(5)} MB`;

const packed = buildAllPlatforms("--snapshot");
console.log(`\nIn ${tarballFolder}:`);
for (const { filename, size, unpackedSize } of packed) {
  console.log(`${megabytes(size)} packed, ${megabytes(unpackedSize)} unpacked  ${filename}`);
}
