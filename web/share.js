// The link to a world, in a field of the page that any browser can copy from.

const bar = /** @type {HTMLElement} */ (document.getElementById("share"));
const field = /** @type {HTMLInputElement} */ (document.getElementById("link"));
const status = /** @type {HTMLElement} */ (document.getElementById("copied"));

/** Plain http has no clipboard, and Safari gives it only within a click. */
async function copy() {
  try {
    await navigator.clipboard.writeText(field.value);
    status.textContent = "The link is on the clipboard.";
  } catch {
    status.textContent = "The browser did not copy the link. Press Copy, or copy it from this field.";
    field.select();
  }
}

export const sharing = {
  /** @param {string} link */
  share(link) {
    [field.value, status.textContent, bar.hidden] = [link, "", false];
    copy();
  },
  unshare() {
    if (bar.contains(document.activeElement)) document.getElementById("valley")?.focus();
    [field.value, bar.hidden] = ["", true];
  },
};

field.onfocus = () => field.select();
field.oncopy = () => (status.textContent = "The link is on the clipboard.");
document.getElementById("copy")?.addEventListener("click", () => {
  field.select();
  // The only way that works without https.
  if (!document.execCommand("copy")) copy();
});
document.getElementById("unshare")?.addEventListener("click", sharing.unshare);
