import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist"] },
  js.configs.recommended,
  { files: ["page.js", "errands.js", "shelf.js"], languageOptions: { globals: globals.browser } },
  { files: ["*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["*.test.mjs"], languageOptions: { globals: { ...globals.browser, patchvale: "readonly" } } },
];
