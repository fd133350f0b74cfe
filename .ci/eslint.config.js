import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";

export default [
  { files: ["**/*.js"], ...js.configs.recommended, languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], ...js.configs.recommended, languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["**/*.css"], language: "css/css", ...css.configs.recommended },
  // The variables are declared in base.css, and each file is linted alone.
  { files: ["**/*.css"], rules: { "css/no-invalid-properties": ["error", { allowUnknownVariables: true }] } },
];
