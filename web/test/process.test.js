// What shows only in a process of its own.
import assert from "node:assert/strict";
import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { run } from "./commands.js";
import { eachDevice } from "./devices.js";

const url = (path) => JSON.stringify(new URL(path, import.meta.url));

/** Runs a module in a new Node, which must exit by itself, and returns what it prints. */
function script(body) {
  const head = `const known = new Set(Reflect.ownKeys(globalThis));
    const { open } = await import(${url("../dist/index.js")});
    const pause = () => new Promise((resolve) => setTimeout(resolve, 10));`;
  return run(process.execPath, ["--expose-gc", "--input-type=module", "-e", head + body]);
}

eachDevice("a Node process", ({ backend }) => {
  const gpu = backend === "cpu" ? "undefined" : `await (await import(${url("dawn.js")})).dawn()`;
  const opening = `await open({ device: "${backend}", gpu: ${gpu} })`;

  test("exits with its device still open, and gains no global", async () => {
    const printed = await script(`const tm = ${opening};
      console.log(await tm.ones(1, 1).item(), Reflect.ownKeys(globalThis).filter((key) => !known.has(key)));`);
    assert.equal(printed, "1 []");
  });

  test("outlives a device that is closed with work queued, and then collected", async () => {
    const printed = await script(`for (let i = 0; i < 3; i++) {
        const tm = ${opening};
        tm.ones(64, 64).data().catch(() => {});
        tm.close();
        gc();
        await pause();
      }
      console.log("alive");`);
    assert.equal(printed, "alive");
  });

  test("gets forgotten matrices back from the garbage collector", async () => {
    const printed = await script(`const tm = ${opening};
      const kept = tm.ones(1, 1);
      for (let i = 0; i < 50; i++) tm.ones(8, 8);
      for (let i = 0; i < 200 && tm.profile().liveBuffers > 2; i++) { gc(); await pause(); }
      console.log(tm.profile().liveBuffers <= 2, await kept.item());`); // the engine may hold on to the last
    assert.equal(printed, "true 1");
  });
});

test("running out of memory points to scopes, and loses nothing", async () => {
  const printed = await script(`const tm = await open({ device: "cpu" });
    const kept = tm.ones(1, 1);
    try {
      tm.scope(() => { for (;;) tm.zeros(8192, 8192); });
    } catch (error) {
      console.log(error.code, error.message.includes("tm.scope"), await tm.ones(8192, 8192).add(kept).at(1, 1));
    }`);
  assert.equal(printed, "outOfMemory true 2");
});

test("a matrix that fits only if wasm's heap could be packed is refused, and nothing is lost", async () => {
  const printed = await script(`const tm = await open({ device: "cpu" });
    const kept = tm.ones(1, 1);
    const mebibytes = (n) => tm.zeros(n, 1 << 18);
    mebibytes(1400).dispose();
    try { mebibytes(2800); } catch (error) { console.log(error.code); }
    // The second can be only where the first was.
    for (const n of [2200, 2200]) mebibytes(n).dispose();
    console.log(await kept.item());`);
  assert.equal(printed, "outOfMemory\n1");
});

test("appending rows keeps wasm's memory within four times the matrix, and 128 MiB", async () => {
  const printed = await script(`const { instantiate } = WebAssembly;
    let instance;
    WebAssembly.instantiate = async (...args) => (instance = await instantiate(...args));
    const tm = await open({ device: "cpu" });
    const rows = tm.ones(192, 1000);
    let all = rows.copy();
    for (let i = 1; i < 100; i++) {
      const longer = all.vStack(rows);
      all.dispose();
      all = longer;
    }
    console.log(instance.exports.mem.buffer.byteLength, 4 * all.rows * all.cols);`);
  const [memory, live] = printed.split(" ").map(Number);
  assert.ok(memory <= 4 * live + (128 << 20), `${live} bytes took ${memory}`);
});

test("two copies of the package live side by side", async () => {
  const printed = await script(`const second = await import(${url("../dist/index.js?second")});
    const [a, b] = [await open(), await second.open()];
    const [x, y] = [a.full(1, 1, 2), b.full(1, 1, 3)];
    try { x.add(y); } catch (error) { console.log(error.code); }
    a.close();
    console.log(await y.matMul(y).item());`);
  assert.equal(printed, "argument\n9");
});

test("a missing or foreign wasm file is named, and open can be tried again", async () => {
  const printed = await script(`await open({ wasm: "absent.wasm" }).catch((error) => console.log(error.code, error.message));
    const empty = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);
    await open({ wasm: empty }).catch((error) => console.log(error.code, error.message));
    console.log((await open()).device.backend);`);
  assert.match(printed, /^unavailable .*absent\.wasm.*\nunavailable .*not this package's.*\ncpu$/);
});

test("the solvers' module loads only when it is needed, from where an option says, and can be tried again", async () => {
  const printed = await script(`const { compile } = WebAssembly;
    let compiled = 0;
    WebAssembly.compile = (bytes) => (compiled++, compile(bytes));
    const tm = await open({ device: "cpu" });
    const a = tm.identity(2);
    await Promise.all(["svd", "eigh", "qr", "expm"].map((name) => tm.linalg[name](a)));
    console.log(compiled);
    for (const wasm of ["absent.wasm", ${url("../dist/tilemat-io.wasm")}]) {
      await tm.linalg.nullSpace(a, { wasm }).catch((error) => console.log(error.code, error.message));
    }
    compiled = 0;
    await Promise.all([1, 2].map(() => tm.linalg.nullSpace(a, { wasm: ${url("../dist/tilemat-solvers.wasm")} })));
    console.log(compiled, Reflect.ownKeys(globalThis).filter((key) => !known.has(key)));`);
  assert.match(printed, /^1\nunavailable .*absent\.wasm.*\nunavailable .*not this package's.*\n1 \[\]$/);
});

/** Runs a script on a copy of index.js that has no wasm file beside it, as a bundler may leave it. */
async function bundledScript(body) {
  const folder = await mkdtemp(join(tmpdir(), "tilemat-bundle-"));
  try {
    await copyFile(new URL("../dist/index.js", import.meta.url), join(folder, "index.mjs"));
    const head = 'import { open } from "./index.mjs"; import { readFileSync } from "node:fs";';
    return await run(process.execPath, ["--input-type=module", "-e", head + body], { cwd: folder });
  } finally {
    await rm(folder, { recursive: true });
  }
}

test("the modules that load later are found beside the file that open was given", async () => {
  const printed = await bundledScript(`const tm = await open({ device: "cpu", wasm: ${url("../dist/tilemat.wasm?v=1/2")} });
    const { matrix } = await tm.io.read(new Blob(["0,0,0"]));
    console.log((await tm.linalg.nullSpace(matrix)).cols);`);
  assert.equal(printed, "3");
});

test("given the bytes of tilemat.wasm alone, only what loads later is unavailable", async () => {
  const printed = await bundledScript(`const tm = await open({ device: "cpu", wasm: readFileSync(new URL(${url("../dist/tilemat.wasm")})) });
    console.log(await (await tm.linalg.inverse(tm.matrix([[4]]))).item());
    await tm.linalg.eig(tm.identity(2)).catch((error) => console.log(error.code));`);
  assert.equal(printed, "0.25\nunavailable");
});

test("the solvers' module has its own SIMD routines, and starts afresh after a crash", async () => {
  const printed = await script(`const tm = await open({ device: "cpu" });
    const a = tm.identity(2);
    const { Instance, instantiate } = WebAssembly;
    WebAssembly.instantiate = () => Promise.reject(new RangeError("no memory"));
    await tm.linalg.eigValues(a).catch((error) => console.log(error.code));
    let [routines, broken, traps] = [0, false, 0];
    WebAssembly.Instance = new Proxy(Instance, { construct: (_, args) => (routines++, new Instance(...args)) });
    WebAssembly.instantiate = async (...args) => {
      const { exports } = await instantiate(...args);
      const resume = () => { if (broken) throw new Error("trap " + ++traps); exports.resume(); };
      return Object.create(Instance.prototype, { exports: { value: { ...exports, resume } } });
    };
    (await tm.linalg.eigValues(a)).dispose();
    broken = true;
    const both = await Promise.allSettled([tm.linalg.eigValues(a), tm.linalg.eigValues(a)]);
    console.log(...both.map(({ reason }) => reason.code), traps, routines, tm.profile().liveBuffers);
    broken = false;
    console.log((await tm.linalg.eigValues(a)).rows, await a.sum().item());`);
  assert.equal(printed, "unavailable\ninternal internal 1 1 1\n2 2");
});
