import js from "@eslint/js";
import globals from "globals";

import { SCRIPTS } from "./build.mjs";

export default [
  { ignores: ["dist"] },
  js.configs.recommended,
  { files: SCRIPTS, languageOptions: { globals: globals.browser } },
  { files: ["*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["*.test.mjs", "chromium.mjs", "driver.mjs", "in-page.mjs", "soak.mjs", "time-*.mjs", "webdriver.mjs"], languageOptions: { globals: { ...globals.browser, patchvale: "readonly" } } },
];
