import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { root } from "../../toolchain/paths.js";

/** These pages are for people who work on the project, and have no Chinese twin. */
const englishOnly = ["SUPPORT-MATRIX.md", "architecture.md", "development.md", "performance.md", "releasing.md"];

const pages = globSync(["*.md", "doc/**/*.md", "go/**/*.md"], { cwd: root });

const twins = new Map([
  ["README.md", "README.zh.md"],
  ...globSync("doc/*.md", { cwd: root })
    .filter((page) => !englishOnly.includes(basename(page)))
    .map((page) => [page, join("doc", "zh", basename(page))] as const),
]);

/** A page's text without its blocks of code, in which nothing is a link or a heading. */
function prose(page: string): string {
  return readFileSync(resolve(root, page), "utf8").replace(/^ *```[\s\S]*?^ *```/gm, "");
}

/** The relative links and pictures of a page. */
function links(page: string) {
  const text = prose(page).replace(/`[^`\n]*`/g, "");
  return [...text.matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)].map(([, written]) => {
    const [path, anchor] = decodeURI(written).split("#");
    return { written, anchor, file: path ? join(dirname(page), path) : page };
  });
}

/** The anchors that GitHub makes from a page's headings, and those that the page names itself. */
function anchors(page: string): string[] {
  const slug = (heading: string) => heading.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "");
  const found = prose(page).matchAll(/^#+ (.+)|<a id="(.+?)">/gm);
  return [...found].map(([, heading, id]) => id ?? slug(heading).replaceAll(" ", "-"));
}

test("every relative link leads to a file, and to an anchor that the file has", () => {
  const all = pages.flatMap((page) => links(page).map((link) => ({ page, ...link })));
  assert.ok(all.some((link) => link.anchor));
  const broken = all
    .filter(({ file, anchor }) => !existsSync(resolve(root, file)) || (anchor && !anchors(file).includes(anchor)))
    .map(({ page, written }) => `${page}: ${written}`);
  assert.deepEqual(broken, []);
});

test("every user's page has a Chinese twin, and the two link to each other", () => {
  const leadsTo = (from: string, to: string) => pages.includes(from) && links(from).some((link) => link.file === to);
  const alone = [...twins].filter(([english, chinese]) => !leadsTo(english, chinese) || !leadsTo(chinese, english));
  assert.deepEqual(alone, []);
});

test("a Chinese page links to the Chinese of any other page that has a twin", () => {
  const strays = [...twins]
    .filter(([, chinese]) => pages.includes(chinese))
    .flatMap(([english, chinese]) =>
      links(chinese)
        .filter(({ file }) => file !== english && twins.has(file))
        .map(({ written }) => `${chinese}: ${written}`),
    );
  assert.deepEqual(strays, []);
});
