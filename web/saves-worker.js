// Compresses, writes and reads saves, which can run to hundreds of megabytes.

import { saves } from "./database.js";
import { Remote } from "./remote.js";

const SLICE = 1 << 20;

/** @param {Uint8Array<ArrayBuffer>[]} pieces */
async function gzip(pieces) {
  const packer = new CompressionStream("gzip");
  const packed = new Response(packer.readable).arrayBuffer();
  const writer = packer.writable.getWriter();
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += SLICE) await writer.write(piece.subarray(at, at + SLICE));
  }
  await writer.close();
  return packed;
}

new Remote(self, {
  write: async (name, heading, state, replaces) => void (await saves.write(name, await gzip([heading, state]), replaces)),
  read: (name) => saves.read(name),
  pack: async (heading, state) => new Blob([await gzip([heading, state])]),
});
