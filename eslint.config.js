import js from "@eslint/js";
import globals from "globals";

const keepTextAsText = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Build elements with dom.js, so that text is never read as markup.",
}));

export default [
  { ignores: ["**/target/", "**/.venv/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { ignores: ["clients/web/src/**"], languageOptions: { globals: globals.node } },
  { files: ["clients/web/**"], languageOptions: { globals: globals.browser } },
  { files: ["clients/web/src/**"], rules: { "no-restricted-properties": ["error", ...keepTextAsText] } },
];
