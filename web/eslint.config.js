import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  // Paths start at the root of the module, as scripts outside web/ are checked too.
  { ignores: ["web/dist/", "web/site/", "**/.*/", "shared/", "**/*.mts", "**/*.cts", "index.*js", "*.d.ts"] },
  js.configs.recommended,
  ...typescript.configs.strictTypeChecked.map((config) => ({ ...config, files: ["**/*.ts"] })),
  {
    files: ["**/*.ts"],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }] },
  },
  {
    // Tests run in Node, and send functions to the browser.
    files: ["**/*.js", "**/*.mjs", "**/*.cjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    // The names of playground/sandbox/api.ts.
    files: ["**/playground/examples/*.js"],
    languageOptions: { globals: Object.fromEntries(["tm", "show", "plot", "slider", "load", "files"].map((name) => [name, "readonly"])) },
  },
];
