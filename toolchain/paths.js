import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Everything that the scripts fetch goes in here. Git ignores it. */
export const cache = join(root, ".cache");
