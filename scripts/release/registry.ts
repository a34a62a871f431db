// A scratch npm registry on loopback. It has no uplink, so it holds only what is published to it.

import { fork } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { provideVerdaccio } from "../../toolchain/provision.ts";

export async function startRegistry(folder: string) {
  const config = join(folder, "verdaccio.yaml");
  const address = `127.0.0.1:${await freePort()}`;
  writeFileSync(
    config,
    JSON.stringify({
      storage: join(folder, "storage"),
      packages: { "**": { access: "$all", publish: "$all" } },
      max_body_size: "50mb",
      web: { enable: false },
      log: { type: "stdout", level: "error" },
    }),
  );
  const server = fork(provideVerdaccio(), ["--config", config, "--listen", address], { execArgv: [] });
  const exited = once(server, "exit");
  // Verdaccio sends its parent a message once it listens.
  await Promise.race([
    once(server, "message"),
    exited.then(() => Promise.reject(new Error("Verdaccio did not start."))),
  ]);

  // npm refuses to publish without a token, though this registry wants none.
  const userconfig = join(folder, "npmrc");
  writeFileSync(userconfig, `//${address}/:_authToken=unused\n`);
  return {
    /** Points npm and pnpm at this registry, and away from the user's own configuration and cache. */
    env: {
      npm_config_registry: `http://${address}/`,
      pnpm_config_registry: `http://${address}/`,
      npm_config_userconfig: userconfig,
      npm_config_cache: join(folder, "npm-cache"),
      npm_config_provenance: "false",
      XDG_CACHE_HOME: join(folder, "cache"),
    },
    async [Symbol.asyncDispose]() {
      server.kill();
      await exited;
    },
  };
}

async function freePort(): Promise<number> {
  await using probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  return (probe.address() as AddressInfo).port;
}
