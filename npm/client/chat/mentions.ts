// What `@` offers in the composer.

import type { MenuItem } from "../dsh-types.ts";
import { t } from "../words/translate.ts";
import { connectionsAt } from "./known-connections.ts";

export async function offerConnections(sessionId: string, query: string): Promise<MenuItem[]> {
  return (await connectionsAt({ sessionId }))
    .filter(({ failure }) => !failure)
    .filter(({ env, database, handle }) => `${env} ${database} ${handle}`.toLowerCase().includes(query.toLowerCase()))
    .map(({ env, label, handle }) => ({ name: env, description: label, section: t("title"), value: handle }));
}
