// Builds the page, and serves it or packs it into one file.

import { parseArgs } from "node:util";

import { build } from "./build.mjs";
import { host } from "./host.mjs";
import { packing } from "./pack.mjs";

const USAGE = `Usage: node web/serve.mjs [--port N] [--build-only]
       node web/serve.mjs --one-file FILE.html [--world SCENE|FILE|LINK] [--lesson NAME|FILE]`;

try {
  const text = /** @type {const} */ ({ type: "string" });
  const options = /** @type {const} */ ({ port: { ...text, default: "8080" }, "build-only": { type: "boolean" }, "one-file": text, world: text, lesson: text });
  const { values } = parseArgs({ options });
  if (!/^\d+$/.test(values.port) || Number(values.port) > 65535) {
    throw new Error(`--port takes a number from 0 to 65535, not ${values.port}`);
  }
  if (values["one-file"] === undefined && (values.world ?? values.lesson) !== undefined) {
    throw new Error("--world and --lesson go with --one-file");
  }
  const pack = values["one-file"] === undefined ? undefined : await packing(values["one-file"], values);
  build();
  if (pack) {
    console.log(`Written to ${pack()}`);
  } else if (!values["build-only"]) {
    const { url } = await host(Number(values.port));
    console.log(`Patchvale is at ${url}  (Ctrl-C stops it)`);
  }
} catch (error) {
  console.error(`${error instanceof Error ? error.message : error}\n${USAGE}`);
  process.exit(2);
}
