// A DSH plugin, never shipped, that gives 0.1.0-rc.8 the `connection.fetch` of the declared versions, so that tests
// run the product code that users run. It has their Host and Origin check, for loopback only, but not their login.

import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import type { FetchRoute } from "../../npm/host/dsh-types.ts";

interface Context {
  connection: object;
  webServer: {
    register(route: {
      kind: "exact";
      path: string;
      handler(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void>;
    }): () => void;
  };
  effect(start: () => () => void): void;
  provide(name: string, value: object): void;
}

/** Provided once `connection.fetch` exists. A row that injects it is loaded after that. */
export const standInService = "connectionFetchStandIn";

export const inject = ["connection", "webServer"];

export function apply(ctx: Context): void {
  if (!("fetch" in ctx.connection)) {
    Object.defineProperty(Object.getPrototypeOf(ctx.connection), "fetch", {
      // Cordis sets a service's `ctx` to that of the plugin using it, whose unloading then removes the route.
      get(this: { ctx: Context }) {
        return { register: (route: FetchRoute) => this.ctx.effect(() => mount(ctx, route)) };
      },
    });
  }
  ctx.provide(standInService, {});
}

function mount(ctx: Context, route: FetchRoute): () => void {
  return ctx.webServer.register({
    kind: "exact",
    path: route.path,
    async handler(incoming, outgoing) {
      const hangUp = new AbortController();
      outgoing.on("close", () => outgoing.writableEnded || hangUp.abort());
      const response = await respond(route, incoming, hangUp.signal);
      outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.bytes());
    },
  });
}

async function respond(route: FetchRoute, incoming: IncomingMessage, signal: AbortSignal): Promise<Response> {
  const { method = "", headers } = incoming;
  if (!comesFromOwnPage(incoming)) return new Response("forbidden", { status: 403 });
  if (!route.methods.includes(method)) return new Response("not found", { status: 404 });
  const body = method === "POST" ? await buffer(incoming) : undefined;
  const init = { method, headers: headers as Record<string, string>, body, signal };
  return route.fetch(new Request(`http://${headers.host}${incoming.url}`, init));
}

function comesFromOwnPage({ headers }: IncomingMessage): boolean {
  const { host = "", origin = `http://${host}` } = headers;
  const isLoopback = /^(127\.0\.0\.1|localhost|\[::1\]):\d+$/.test(host);
  return isLoopback && origin === `http://${host}` && headers["sec-fetch-site"] !== "cross-site";
}
