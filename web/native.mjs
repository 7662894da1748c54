// The native program, which the tests compare the page with. PATCHVALE names it.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const NATIVE = process.env.PATCHVALE ?? fileURLToPath(new URL("../target/release/patchvale", import.meta.url));

export function nativeReadings(...options) {
  const lines = execFileSync(NATIVE, ["run", "--json", ...options], { encoding: "utf8" }).trim().split("\n");
  return JSON.parse(lines.at(-1));
}
