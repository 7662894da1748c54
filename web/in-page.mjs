// Functions that the tests and the timings send to the page, in any browser. Each must stand alone.

/** Drops a text file on the page. */
export function dropFile([name, text]) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}

/** The last control on screen whose label matches a regular expression, which is given as text. */
export const controlMatching = (source) => patchvale.screen().controls.findLast(({ label }) => new RegExp(source).test(label));

export async function awaitFrames(count) {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
}
