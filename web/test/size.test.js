import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { brotliDecompressSync } from "node:zlib";
import { run } from "./commands.js";

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url));

test("the library is at most 1.25 MB in brotli", (t) => {
  let total = 0;
  for (const name of ["index.js", "tilemat.wasm"]) {
    const packed = read(`site/tilemat/${name}.br`);
    assert.ok(brotliDecompressSync(packed).equals(read(`dist/${name}`)), "the site is out of date: run `make build`");
    total += packed.length;
  }
  t.diagnostic(`${total} bytes`);
  assert.ok(total <= 1_250_000, `it is ${total} bytes`);
});

test("the solvers' module is at most 1.25 MB in brotli", (t) => {
  const { length } = read("site/tilemat/tilemat-solvers.wasm.br");
  t.diagnostic(`${length} bytes`);
  assert.ok(length <= 1_250_000, `it is ${length} bytes`);
  assert.ok(!read("dist/tilemat-solvers.wasm").includes("requestAdapter"), "it holds a GPU back end, which it has no use for");
});

test("the wasm programs import no heavy package", async () => {
  const imported = (await run("go", ["list", "-deps", "./wasm", "./wasm/solvers"], { env: { GOOS: "js", GOARCH: "wasm" } })).split("\n");
  assert.ok(imported.includes("syscall/js"));
  assert.deepEqual(imported.filter((name) => /^(fmt|text\/template|encoding\/json|regexp|gonum\.org\/.*)$/.test(name)), []);
});
