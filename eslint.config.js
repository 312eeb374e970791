import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

export default defineConfig(
  globalIgnores([".tools", "dist", "target", "test-results"]),
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  // Tests hand functions to the page, so they see both sets of globals.
  { files: ["boot/**", "embed/**", "demo/**", "tests/**"], languageOptions: { globals: globals.browser } },
  { files: ["*.js", "scripts/**", "tests/**"], languageOptions: { globals: globals.node } },
);
