// Builds the page and serves it:  node web/serve.mjs [--port N] [--build-only]

import { parseArgs } from "node:util";

import { build } from "./build.mjs";
import { host } from "./host.mjs";

try {
  const { values } = parseArgs({ options: { port: { type: "string", default: "8080" }, "build-only": { type: "boolean" } } });
  if (!/^\d+$/.test(values.port) || Number(values.port) > 65535) {
    throw new Error(`--port takes a number from 0 to 65535, not ${values.port}`);
  }
  build();
  if (!values["build-only"]) {
    const { url } = await host(Number(values.port));
    console.log(`Patchvale is at ${url}  (Ctrl-C stops it)`);
  }
} catch (error) {
  console.error(`${error instanceof Error ? error.message : error}\nUsage: node web/serve.mjs [--port N] [--build-only]`);
  process.exit(2);
}
