// CommonJS shares the ES module's declarations, so that a Matrix is one type to both.
// @ts-ignore: "module": "node16" objects to the import, which never runs
export * from "./index.js";
