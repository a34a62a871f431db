// Go's names for the platforms that Node names.

import { type Platform, platforms } from "../npm/host/binary.ts";

export const releasedSystems = [...new Set(platforms.map(({ os }) => os))];

/** The variables with which Go builds for a platform. */
export function goTarget({ os, cpu }: Platform) {
  return { GOOS: os === "win32" ? "windows" : os, GOARCH: cpu === "x64" ? "amd64" : cpu, CGO_ENABLED: "0" };
}
