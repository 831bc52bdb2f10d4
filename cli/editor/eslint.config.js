import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

const page = ["page/**/*.{ts,tsx}"];

export default [
  js.configs.recommended,
  ...typescript.configs.recommendedTypeChecked.map((config) => ({ ...config, files: page })),
  {
    files: page,
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { hooks },
    rules: {
      eqeqeq: "error",
      "hooks/rules-of-hooks": "error",
      "hooks/exhaustive-deps": "error",
      // Text from a file must never be read as markup.
      "no-restricted-syntax": ["error", "[name=/^(dangerouslySetInnerHTML|innerHTML|outerHTML|insertAdjacentHTML)$/]"],
    },
  },
  { files: ["test/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
