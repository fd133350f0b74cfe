import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";

export default [
  { files: ["**/*.js"], ...js.configs.recommended, languageOptions: { globals: globals.browser } },
  { files: ["**/*.css"], language: "css/css", ...css.configs.recommended },
];
