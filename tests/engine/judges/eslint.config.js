import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["page.js"], languageOptions: { globals: { ...globals.browser, Engine: "readonly" } } },
  { files: ["models.js"], languageOptions: { globals: globals.browser } },
  { files: ["validate.js"], languageOptions: { globals: globals.node } },
];
