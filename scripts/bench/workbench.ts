// The console in Chromium, inside real DSH: how soon 2,000 tables are listed, and how 10,000 rows by 50 columns scroll.

import type { Locator } from "playwright-core";
import { openInBrowser, openPage } from "../../support-matrix/harness/browser.ts";
import { type Database, nativeSql } from "../../support-matrix/harness/databases.ts";
import { DshHome } from "../../support-matrix/harness/dsh-home.ts";
import { pack } from "../../toolchain/pack.ts";
import { median } from "./contender.ts";
import type { Options } from "./rig.ts";
import { printHead, printRow } from "./table.ts";

const frames = 120;

/** Pixels for each frame, across and down. */
const movements = {
  "Wheel, down": [0, 60],
  "Wheel, across": [30, 0],
  "Scroll bar, a new screen each frame": [0, 2000],
};

export async function workbench({ databases }: { databases: { postgres: Database } }, { rounds = 5 }: Options) {
  const columns = (count: number, each: (n: number) => string) => Array.from({ length: count }, (_, n) => each(n));
  const definition = columns(10, (n) => `c${n} int`);
  const create = `EXECUTE format('CREATE TABLE t%s (${definition})', n)`;
  nativeSql(databases.postgres, `DO $$ BEGIN FOR n IN 1..2000 LOOP ${create}; END LOOP; END $$`);
  pack();
  using home = new DshHome({ profile: "web" });
  home.addConnection("prod", databases.postgres.url);
  await using dsh = await openInBrowser(home);
  const opener = (await openPage(dsh.tab, "sidebar")).getByRole("button", { name: "Open the workbench" });
  const bench = dsh.tab.getByRole("dialog", { name: "Workbench" });

  const openings = [];
  for (let round = 0; round < rounds; round++) {
    if (round > 0) await bench.getByRole("button", { name: "Close the workbench" }).click();
    openings.push(await timeUntil(opener, "[role=treeitem]"));
  }
  await bench.getByRole("combobox", { name: "Rows to show" }).selectOption("10000");
  const sql = `SELECT ${columns(50, (n) => `'row ' || n || ', ${n}' AS c${n}`)} FROM generate_series(1, 10000) n`;
  await bench.getByRole("textbox", { name: "SQL editor" }).fill(sql);
  const rows = await timeUntil(bench.getByRole("button", { name: "Run", exact: true }), "[role=gridcell]");
  printHead("From the click, on PostgreSQL", ["2,000 tables, first time", `Median of ${rounds}`, "10,000 × 50 cells"]);
  printRow([openings[0] ?? 0, median(openings), rows].map((ms) => `${ms.toFixed(0)} ms`));

  const metrics = await dsh.tab.context().newCDPSession(dsh.tab);
  await metrics.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async () =>
    1000 * ((await metrics.send("Performance.getMetrics")).metrics.find((m) => m.name === "TaskDuration")?.value ?? 0);
  printHead(`Scrolling for ${frames} frames, without a GPU`, [
    "Movement",
    "Median frame",
    "Main thread's CPU",
    "Nodes",
  ]);
  for (const [name, step] of Object.entries(movements)) {
    const before = await busyMs();
    const { gaps, nodes } = await scroll(bench.getByRole("grid"), step);
    printRow([name, ...[median(gaps), ((await busyMs()) - before) / frames].map((ms) => `${ms.toFixed(1)} ms`), nodes]);
  }
}

/** Timed in the page, since Playwright's own waits would count. */
function timeUntil(button: Locator, selector: string): Promise<number> {
  return button.evaluate(async (element: HTMLElement, wanted) => {
    const began = performance.now();
    element.click();
    const isSettled = () => document.querySelector(`.dbh-workbench :is(${wanted}, [role=alert])`);
    while (!isSettled()) await new Promise(requestAnimationFrame);
    if (!isSettled()?.matches(wanted)) throw new Error(isSettled()?.textContent);
    return performance.now() - began;
  }, selector);
}

function scroll(grid: Locator, step: number[]) {
  return grid.evaluate(
    async (element, { step: [across = 0, down = 0], frames }) => {
      const times: number[] = [];
      while (times.length <= frames) {
        element.scrollBy(across, down);
        times.push(await new Promise(requestAnimationFrame));
      }
      const gaps = times.slice(1).map((time, place) => time - (times[place] ?? 0));
      return { gaps, nodes: element.querySelectorAll("*").length };
    },
    { step, frames },
  );
}
