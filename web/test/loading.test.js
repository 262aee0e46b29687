// Each way in which a wasm file can fail to load gives a TilematError with the cure, and the call may be tried again.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { launch, sendFile, skipWithoutChromium } from "./chromium.js";
import { root, run } from "./commands.js";

const dist = join(root, "web/dist");
const script = pathToFileURL(join(dist, "index.js"));
const { version } = await import(script);
const read = (file) => readFileSync(join(dist, file));
const copy = /copy node_modules\/tilemat\/\*\.wasm there/;

/** Returns a file as another version of the package would have it. */
function outdated(file) {
  const bytes = read(file);
  bytes.write("9", bytes.indexOf(`${file}@`) + file.length + 1);
  return bytes;
}

const send = (response, status, type, body) => response.writeHead(status, { "Content-Type": type }).end(body);
const sendWasm = (response, body) => send(response, 200, "application/wasm", body);

/** What a server may do wrong, and what the error must then say. */
const faults = {
  missing: [(response) => send(response, 404, "text/plain", ""), /answered 404/, copy],
  forbidden: [(response) => send(response, 403, "text/plain", ""), /answered 403; have it serve/],
  fallback: [(response) => send(response, 200, "text/html", "\n<!doctype html><title>App</title>"), /an HTML page/, copy],
  disguised: [(response) => sendWasm(response, "<html></html>"), /an HTML page/, copy],
  empty: [(response) => sendWasm(response, ""), /not WebAssembly/, copy],
  compressed: [(response, file) => sendWasm(response, gzipSync(read(file).subarray(0, 1000))), /Content-Encoding/],
  truncated: [(response, file) => sendWasm(response, read(file).subarray(0, 100_000)), /cut short.*copy it again.*a browser from/],
  swapped: [(response, file) => sendWasm(response, read(file === "tilemat.wasm" ? "tilemat-io.wasm" : "tilemat.wasm")), /not this package's/, copy],
  outdated: [(response, file) => sendWasm(response, outdated(file)), /it is \S+@9\S+, not this package's/, /clear any cache/],
  dropped: [(response) => response.destroy(), /network.*connect-src.*CORS/],
};

const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  const [, folder, file] = pathname.split("/");
  if (folder in faults) faults[folder][0](response, file);
  else if (folder === "untyped") send(response, 200, "application/octet-stream", read(file));
  else if (folder === "page") response.writeHead(200, { "Content-Type": "text/html", "Content-Security-Policy": searchParams.get("policy") }).end();
  else void sendFile(dist, "/dist/", request, response);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const origin = `http://127.0.0.1:${server.address().port}`;
after(() => {
  server.closeAllConnections();
  server.close();
});

/** For each file, returns the first call that needs it, as a function of the option wasm. */
const firstCalls = {
  "tilemat.wasm": (open) => async (wasm) => (await open({ device: "cpu", wasm })).close(),
  "tilemat-solvers.wasm": (_, tm) => (wasm) => tm.linalg.nullSpace(tm.identity(1), { wasm }),
  "tilemat-io.wasm": (_, tm) => (wasm) => tm.io.read(Uint8Array.of(49), { wasm }),
};

for (const [file, firstCall] of Object.entries(firstCalls)) {
  test(`${file} names each fault and its cure, and then loads`, async (t) => {
    // A copy of the package that has loaded nothing yet.
    const { open, TilematError } = await import(`${script}?${file}`);
    const tm = file === "tilemat.wasm" ? undefined : await open({ device: "cpu" });
    t.after(() => tm?.close());
    const call = firstCall(open, tm);
    const refuses = (wasm, ...patterns) =>
      assert.rejects(call(wasm), (error) => {
        assert.ok(error instanceof TilematError, String(error));
        assert.equal(error.code, "unavailable", error.message);
        assert.ok(error.message.includes(file), error.message);
        for (const pattern of patterns) assert.match(error.message, pattern);
        return true;
      });

    for (const [name, [, ...patterns]] of Object.entries(faults)) await refuses(`${origin}/${name}/${file}`, ...patterns);
    await refuses(join(dist, "absent", file), /ENOENT/, copy);
    await refuses(Promise.resolve(read(file)), /a promise.*give a URL, a path, bytes/);
    await refuses({ default: file }, /give a URL, a path, bytes/);

    const short = t.mock.method(WebAssembly, "instantiate", () => Promise.reject(new RangeError("Out of memory")));
    await refuses(`${origin}/untyped/${file}`, /cannot start.*free some memory/);
    short.mock.restore();
    await call(`${origin}/untyped/${file}`);
  });
}

describe("an engine that cannot run tilemat", () => {
  const failure = (setUp) =>
    run(process.execPath, ["-e", `${setUp}; import("${script}").then(({ open }) => open().catch((e) => console.log(e.name, e.code, e.message)))`]);

  test("has no WebAssembly", async () => {
    assert.match(await failure("delete globalThis.WebAssembly"), /^TilematError unavailable .*no WebAssembly.*lockdown/);
  });

  test("is an old Node", async () => {
    assert.match(await failure("delete process.getBuiltinModule"), /^TilematError unavailable .*Node 20\.16/);
  });

  test("lacks what Go's runtime needs", async () => {
    assert.match(await failure("delete globalThis.performance"), /^TilematError unavailable .*performance.*a browser from/);
  });
});

test("a content security policy is told what to allow", { skip: skipWithoutChromium, timeout: 240_000 }, async (t) => {
  const browser = await launch({ webgpu: false });
  t.after(() => browser.close());
  const page = await browser.newPage();
  async function openUnder(policy) {
    await page.goto(`${origin}/page?${new URLSearchParams({ policy })}`);
    return page.evaluate(async () => {
      const { open } = await import("/dist/index.js");
      return open({ device: "cpu" }).then((tm) => tm.device.backend, (error) => `${error.name} ${error.code} ${error.message}`);
    });
  }
  assert.match(await openUnder("default-src 'self'"), /^TilematError unavailable .*; add 'wasm-unsafe-eval' to script-src/s);
  assert.match(await openUnder("connect-src 'none'"), /^TilematError unavailable .*connect-src/);
  assert.equal(await openUnder("default-src 'self' 'wasm-unsafe-eval'"), "cpu");
});

test("the package has Go's version number", () => {
  assert.match(version, /^\d+\.\d+\.\d+/);
  assert.equal(version, JSON.parse(read("package.json")).version);
  assert.ok(readFileSync(join(root, "internal/version/version.go"), "utf8").includes(`"${version}"`));
});

test("open and devices warn once of an option that they ignore", async (t) => {
  const { open, devices } = await import(`${script}?options`);
  const warn = t.mock.method(console, "warn", () => {});
  for (const options of [{ backend: "webgpu" }, { backend: "webgpu" }, { device: "cpu", timing: true }]) (await open(options)).close();
  await devices({ wams: "tilemat.wasm" });
  const warnings = warn.mock.calls.map((call) => call.arguments[0]);
  assert.equal(warnings.length, 2);
  assert.match(warnings[0], /open .*"backend".*"device"/);
  assert.match(warnings[1], /devices .*"wams".*"wasm"/);
});

test("a stack trace has the library's own names", async (t) => {
  const tm = await (await import(script)).open({ device: "cpu" });
  t.after(() => tm.close());
  assert.throws(() => tm.zeros(1, 2).sum("sideways"), (error) => /at \w*Matrix\.sum /.test(error.stack));
  assert.equal(tm.constructor.name, "Tilemat");
  assert.equal(tm.zeros(1, 1).constructor.name, "Matrix");
});
