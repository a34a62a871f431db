// Calls and tokens to the answers of twenty questions, beside DBHub and MCP Toolbox. The paths are scripted.

import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { getEncoding } from "js-tiktoken";
import type { Database } from "../../support-matrix/harness/databases.ts";
import { dbhubVersion, provideDbhub, toolboxVersion } from "../../toolchain/provision.ts";
import { createDev, createProd, type ShopEngine } from "./answers-shop.ts";
import { type Call, type Task, tasks } from "./answers-tasks.ts";
import { type Contender, Server } from "./contender.ts";
import type { Rig } from "./rig.ts";
import { printHead, printRow } from "./table.ts";
import { toolboxOn } from "./toolbox.ts";

interface Cost {
  calls: number;
  tokens: number;
  /** Of those tokens: the tools' names and arguments, and the first line of each reply. */
  asking: number;
  firstLines: number;
}

type Shop = { dev: Database; prod: Database };

/** How a product is started for a call. */
type Product = (call: Call, engine: ShopEngine, shop: Shop) => Contender;

const encoding = getEncoding("cl100k_base");

export async function answers(rig: Rig): Promise<void> {
  const shops = createShops(rig);
  const { ours, dbhub, toolbox } = products(rig);
  const totals = { tool: zero(), ours: zero(), dbhub: zero(), toolbox: zero(), better: zero() };
  let halved = 0;

  printHead("Calls / tokens of arguments and results, by cl100k_base. The paths are scripted: no model chose them", [
    ...["Question", "Engine", "dbhub-live, no catalog SQL", "dbhub-live, shortest"],
    ...[`DBHub ${dbhubVersion}`, `MCP Toolbox ${toolboxVersion}`, "Shortest to the better peer's"],
  ]);
  for (const task of tasks) {
    await using stack = new AsyncDisposableStack();
    const shop = shops[task.engine];
    const answer = Array.isArray(task.answer) ? task.answer : await task.answer(shop.dev, stack);
    const follow = (product: Product, path?: Call[]) => path && cost(product, path, task, shop, answer);

    const tool = await cost(ours, [task.ours], task, shop, answer);
    // We do not take every statement for a read that a peer runs, so this path alone may be closed.
    const bySql = await follow(ours, task.sql)?.catch(() => undefined);
    const peers = {
      dbhub: shortest(await follow(dbhub, task.sql), await follow(dbhub, task.dbhub)),
      toolbox: shortest(await follow(toolbox, task.sql), await follow(toolbox, task.toolbox)),
    };
    const better = {
      ...(peers.dbhub.tokens < peers.toolbox.tokens ? peers.dbhub : peers.toolbox),
      calls: Math.min(peers.dbhub.calls, peers.toolbox.calls),
    };
    const costs = { tool, ours: shortest(tool, bySql), ...peers, better };
    for (const key of Object.keys(totals) as (keyof typeof totals)[]) {
      for (const part of Object.keys(zero()) as (keyof Cost)[]) totals[key][part] += costs[key][part];
    }
    if (costs.ours.tokens <= costs.better.tokens / 2) halved++;
    printRow([task.question, task.engine, ...cells(costs)]);
  }
  printRow([`All ${tasks.length}`, "", ...cells(totals)]);
  console.log(`\nThe better peer of each task takes ${text(totals.better)}. We take at most half on ${halved} tasks.`);
  printHead("Where the tokens go", ["Product", "Calls' names and arguments", "Naming the connection", "Answers"]);
  for (const [name, { tokens, asking, firstLines }, hasHeading] of [
    ["dbhub-live, no catalog SQL", totals.tool, true],
    ["dbhub-live, shortest", totals.ours, true],
    ["DBHub", totals.dbhub, false],
    ["MCP Toolbox", totals.toolbox, false],
  ] as const) {
    const heading = hasHeading ? firstLines : 0;
    printRow([name, ...[asking, heading, tokens - asking - heading].map(String)]);
  }
}

const zero = (): Cost => ({ calls: 0, tokens: 0, asking: 0, firstLines: 0 });
const count = (text: string) => encoding.encode(text).length;
const text = ({ calls, tokens }: Cost) => `${calls} / ${tokens}`;

function cells({ tool, ours, dbhub, toolbox, better }: Record<"tool" | "ours" | "dbhub" | "toolbox" | "better", Cost>) {
  return [...[tool, ours, dbhub, toolbox].map(text), (ours.tokens / better.tokens).toFixed(2)];
}

function shortest(...costs: (Cost | undefined)[]): Cost {
  return costs
    .filter((cost) => cost !== undefined)
    .reduce((best, next) => ((next.calls - best.calls || next.tokens - best.tokens) < 0 ? next : best));
}

/** Follows a path in new processes, and fails unless its output holds the whole answer. */
async function cost(product: Product, path: Call[], task: Task, shop: Shop, answer: RegExp[]): Promise<Cost> {
  await using stack = new AsyncDisposableStack();
  const servers = new Map<Call[2], Server>();
  const total = { ...zero(), calls: path.length };
  let output = "";
  for (const call of path) {
    const contender = product(call, task.engine, shop);
    let server = servers.get(call[2]);
    if (!server) {
      server = stack.use(new Server(contender));
      servers.set(call[2], server);
      await server.initialize();
    }
    const { text } = await server.call([], contender);
    output += text;
    const asking = count(contender.tool + JSON.stringify(contender.args));
    total.asking += asking;
    total.firstLines += count(text.slice(0, text.indexOf("\n") + 1));
    total.tokens += asking + count(text);
  }
  const missing = answer.find((part) => !part.test(output));
  if (missing) throw new Error(`${JSON.stringify(path)} did not give ${missing}:\n${output.slice(0, 2000)}`);
  return total;
}

function createShops({ databases, binary, cwd, env }: Rig): Record<ShopEngine, Shop> {
  function create(engine: ShopEngine): Shop {
    const dev = createDev(engine, databases[engine]);
    const shop = { dev, prod: engine === "sqlite" ? dev : createProd(engine, databases[engine]) };
    const workspace = join(cwd, engine, "shop");
    mkdirSync(workspace, { recursive: true });
    for (const [name, { url }] of Object.entries(shop)) {
      execFileSync(binary, ["add", name, "--access=read-only"], { cwd: workspace, env, input: url, stdio: "pipe" });
    }
    return shop;
  }
  return { postgres: create("postgres"), mysql: create("mysql"), sqlite: create("sqlite") };
}

/** The peers run as they do by default, with no guard that could close a path. */
function products({ binary, cwd, env }: Rig): Record<"ours" | "dbhub" | "toolbox", Product> {
  const dbhub = provideDbhub();
  return {
    ours: ([tool, args, source = "dev"], engine) => ({
      command: [binary, "mcp"],
      cwd: join(cwd, engine, "shop"),
      env,
      tool: `dbhub_${tool}`,
      args: { source, ...args },
    }),
    dbhub: ([tool, args, source], _, shop) => ({
      command: [process.execPath, dbhub, "--transport=stdio", `--dsn=${shop[source ?? "dev"].url}`],
      cwd,
      env: {},
      tool,
      args,
    }),
    toolbox: ([tool, args, source], _, shop) => ({ ...toolboxOn(shop[source ?? "dev"].url, cwd), tool, args }),
  };
}
