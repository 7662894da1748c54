// Compressing a save without holding up the page.

const SLICE = 1 << 18;

/**
 * The pieces lie in the program's memory, so they are copied at once. They are compressed a slice at a time.
 * @param {Uint8Array[]} pieces
 */
export async function gzip(...pieces) {
  const copies = pieces.map((piece) => piece.slice());
  const packer = new CompressionStream("gzip");
  const packed = new Response(packer.readable).arrayBuffer();
  const writer = packer.writable.getWriter();
  let rested = performance.now();
  for (const copy of copies) {
    for (let at = 0; at < copy.length; at += SLICE) {
      await writer.write(copy.subarray(at, at + SLICE));
      if (performance.now() - rested > 12 && !document.hidden) {
        await new Promise((resume) => setTimeout(resume));
        rested = performance.now();
      }
    }
  }
  await writer.close();
  return packed;
}
