// What the reference describes: the package, and the names that the playground gives a program.
export * from "tilemat";
export type * from "../../playground/sandbox/api.js";
export type * from "../../playground/sandbox/output-options.js";
