// What `@` offers in the composer.

import type { Connection } from "../../host/binary-operations.ts";
import { run } from "../channel.ts";
import type { MenuItem } from "../dsh-types.ts";
import { t } from "../words/translate.ts";

/** DSH asks again at every key, and each look starts a process. */
const freshForMs = 5000;

let last: { sessionId: string; time: number; connections: Promise<Connection[]> } | undefined;

export async function offerConnections(sessionId: string, query: string): Promise<MenuItem[]> {
  if (last?.sessionId !== sessionId || Date.now() - last.time > freshForMs) {
    const connections = run("connections", {}, { sessionId }).then(
      (workspace) => workspace.connections.filter(({ failure }) => !failure),
      () => [],
    );
    last = { sessionId, time: Date.now(), connections };
  }
  return (await last.connections)
    .filter(({ env, database, handle }) => `${env} ${database} ${handle}`.toLowerCase().includes(query.toLowerCase()))
    .map(({ env, label, handle }) => ({ name: env, description: label, section: t("title"), value: handle }));
}
