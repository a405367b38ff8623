// `import` and `require` share one copy of the code, so that `instanceof` holds between them.
export * from "./index.js";
