import js from "@eslint/js";

const globals = Object.fromEntries(["console", "fetch", "process", "TextDecoder", "URL"].map((name) => [name, "readonly"]));

export default [js.configs.recommended, { languageOptions: { globals }, rules: { eqeqeq: "error", "prefer-const": "error" } }];
