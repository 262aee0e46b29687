// Compiles types.mts and types-released.mts against the package's declarations.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import ts from "typescript";

test("the declarations take what users write, and refuse what cannot run", () => {
  const files = ["types.mts", "types-released.mts"].map((name) => fileURLToPath(new URL(name, import.meta.url)));
  const program = ts.createProgram(files, {
    strict: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    types: [],
    skipLibCheck: true,
    declaration: true,
  });
  const host = { getCanonicalFileName: String, getCurrentDirectory: () => "", getNewLine: () => "\n" };
  assert.equal(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host), "");
});
