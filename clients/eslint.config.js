import js from "@eslint/js";
import globals from "globals";

const keepTextAsText = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Build elements with dom.js, so that text is never read as markup.",
}));

export default [
  { ignores: ["**/.venv/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { ignores: ["web/src/**"], languageOptions: { globals: globals.node } },
  { files: ["web/**", "js/examples/nim.js"], languageOptions: { globals: globals.browser } },
  { files: ["web/src/**"], rules: { "no-restricted-properties": ["error", ...keepTextAsText] } },
];
