import js from "@eslint/js";
import globals from "globals";

const inBrowsers = ["src/**", "examples/browser/**"];

export default [
  js.configs.recommended,
  { files: inBrowsers, languageOptions: { globals: globals.browser } },
  { ignores: inBrowsers, languageOptions: { globals: globals.node } },
];
