// Serves web/dist on loopback.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";

import { DIST, SCRIPTS } from "./build.mjs";

/** The page is these files and no others, so no request can name a path. */
const TYPES = {
  "index.html": "text/html; charset=utf-8",
  ...Object.fromEntries([...SCRIPTS, "patchvale.js"].map((script) => [script, "text/javascript"])),
  "fallback.ttf": "font/ttf",
  "patchvale_bg.wasm": "application/wasm",
};

/**
 * @param {number} port 0 for any that is free.
 * @param {string} base The path that the page lives under.
 */
export async function host(port, base = "/") {
  const files = new Map(Object.entries(TYPES).map(([name, type]) => [base + name, { type, bytes: readFileSync(join(DIST, name)) }]));
  const server = createServer((request, response) => {
    const [path] = (request.url ?? "").split("?");
    const file = files.get(path === base ? `${base}index.html` : path);
    response.writeHead(file ? 200 : 404, { "Content-Type": file?.type ?? "text/plain", "Cache-Control": "no-cache" });
    response.end(file?.bytes ?? "Not found");
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${address.port}${base}` };
}
