import { stop } from "../toolchain/command.js";

/**
 * Runs the steps named on the command line, or all of them. A failure does not stop the later ones,
 * so that one run shows everything that is wrong.
 */
export function runSteps(steps: Record<string, () => boolean>): void {
  const known = Object.keys(steps);
  const chosen = process.argv.slice(2);
  const unknown = chosen.find((name) => !known.includes(name));
  if (unknown) stop(`There is no step called ${unknown}. Choose from: ${known.join(", ")}.`);

  const verdicts = [];
  for (const [name, step] of Object.entries(steps)) {
    if (chosen.length > 0 && !chosen.includes(name)) {
      verdicts.push(`not run  ${name}`);
      continue;
    }
    console.log(`\n== ${name}`);
    const passed = step();
    verdicts.push(`${passed ? "passed " : "FAILED "}  ${name}`);
    if (!passed) process.exitCode = 1;
  }
  console.log(`\n${verdicts.join("\n")}`);
}
