// Figures as Markdown tables, printed row by row as they are measured.

import { dbhubVersion } from "../../toolchain/provision.ts";

/** The headings over our figure, DBHub's, and how they compare. */
export const sideBySide = ["dbhub-live", `DBHub ${dbhubVersion}`, "Ratio"];

export function printHead(title: string, headings: string[]): void {
  console.log(`\n${title}\n`);
  printRow(headings);
  console.log(`${"|---".repeat(headings.length)}|`);
}

export function printRow(cells: (string | number)[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function timeCells(ours: number, theirs: number, decimals = 1): string[] {
  return [`${ours.toFixed(decimals)} ms`, `${theirs.toFixed(decimals)} ms`, `${(theirs / ours).toFixed(1)}×`];
}
