// Holds the npm package to what has been released. internal/testkit/released explains the listing.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import * as library from "../dist/index.js";
import { root } from "./commands.js";
import { listDeclarations } from "./declarations.js";

const listing = join(root, "internal/testkit/released/javascript.txt");
const pinned = readFileSync(listing, "utf8").split(/\r?\n/).filter(Boolean);
const declared = listDeclarations(join(root, "web/dist/index.d.ts"));

test("every released export, declaration and entry point is still there", () => {
  const manifest = JSON.parse(readFileSync(join(root, "web/dist/package.json"), "utf8"));
  const current = new Set([
    ...Object.keys(manifest.exports).map((path) => `entry point ${path}`),
    ...Object.entries(library).map(([name, value]) => `export ${name}: ${typeof value}`),
    ...declared,
  ]);
  assert.deepEqual(pinned.filter((line) => !current.has(line)), [], "released, but now removed or changed");
  if (process.env.TILEMAT_TEST_PIN) writeFileSync(listing, `${[...current].sort().join("\n")}\n`);
  else assert.ok(pinned.length > 0, "the listing is empty");
});

test("require gives what import does", () => {
  assert.deepEqual(Object.keys(createRequire(import.meta.url)("../dist/index.cjs")).sort(), Object.keys(library));
});

test("every declared member exists at run time", async (t) => {
  const tm = await library.open({ device: "cpu" });
  t.after(() => tm.close());
  const matrix = tm.identity(2);
  const instances = {
    Tilemat: tm,
    Matrix: matrix,
    Blas: tm.blas,
    Linalg: tm.linalg,
    IO: tm.io,
    FFT: tm.fft,
    Sparse: tm.sparse,
    SparseMatrix: tm.sparse.diagonals(1, 1, [0], [[1]]),
    ExplicitScope: tm.newScope(),
    Scope: tm.scope((scope) => scope),
    LUFactorization: await tm.linalg.lu(matrix),
    CholeskyFactorization: await tm.linalg.cholesky(matrix),
    QRFactorization: await tm.linalg.qr(matrix),
    DeviceInfo: tm.device,
    Profile: tm.profile(),
    TilematError: new library.TilematError("shape", "a sample"),
  };
  for (const [type, instance] of Object.entries(instances)) {
    // An optional member has a question mark after its name, and so is not matched.
    const members = declared.flatMap((line) => line.match(`^${type}\\.(\\w+)[<(:]`)?.[1] ?? []);
    assert.ok(members.length > 0, `no member of ${type} is declared`);
    assert.deepEqual(members.filter((name) => !(name in instance)), [], `missing from ${type}`);
  }
});
