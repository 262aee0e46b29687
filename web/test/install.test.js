// Installs tilemat in an empty folder, as its users do, and runs the programs of consumer/ there.
import assert from "node:assert/strict";
import { copyFile, cp, mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { launch, serve, skipWithoutChromium } from "./chromium.js";
import { root, run } from "./commands.js";
import { eachDevice } from "./devices.js";

const scratch = await mkdtemp(join(tmpdir(), "tilemat-install-"));
let browser;
after(async () => {
  await browser?.close();
  await rm(scratch, { recursive: true });
});

const consumer = join(root, "web/test/consumer");
const tool = (path) => join(root, "web/node_modules", path);
const readJSON = async (...path) => JSON.parse(await readFile(join(...path), "utf8"));
const { version, devDependencies } = await readJSON(root, "package.json");
const answer = (backend) => `${backend}: 4,8; 1,2; 3`;
const inBrowser = { skip: skipWithoutChromium, timeout: 240_000 };

/** Makes a project of consumer/ that has the package from `source`, which is asked for once the folder is there. */
async function install(cwd, source) {
  await cp(consumer, cwd, { recursive: true });
  await writeFile(join(cwd, "package.json"), '{ "type": "module" }');
  // After `npm ci`, npm's cache holds all that is needed.
  const env = { npm_config_prefer_offline: "true", npm_config_audit: "false", npm_config_update_notifier: "false", npm_config_allow_git: "all" };
  await run("npm", ["install", await source()], { cwd, env });
}

/** Returns the `results` of a page, or what `inPage` makes of it. */
async function resultsAt(url, inPage = () => globalThis.results) {
  browser ??= await launch({ webgpu: true });
  const page = await browser.newPage();
  try {
    await page.goto(url, { timeout: 0 });
    return await page.evaluate(inPage);
  } finally {
    await page.close();
  }
}

/** Returns the results of a page in a folder, which is served under a sub-path. */
async function visit(folder, file, inPage) {
  const server = await serve(folder, "/app/");
  try {
    return await resultsAt(server.url + file, inPage);
  } finally {
    server.close();
  }
}

const typeCheck = (cwd, ...args) =>
  run(process.execPath, [tool("typescript/bin/tsc"), "--noEmit", "--strict", "--target", "es2022", ...args], { cwd });

const fromTarball = join(scratch, "tarball");
let installing;
const installTarball = () =>
  (installing ??= install(fromTarball, async () => `./${await run("npm", ["pack", "--silent", join(root, "web/dist")], { cwd: fromTarball })}`));

describe("the tarball of npm pack", () => {
  const cwd = fromTarball;
  const node = (...args) => run(process.execPath, args, { cwd });
  const link = (name) => symlink(tool(name), join(cwd, "node_modules", name), "junction");
  before(installTarball);

  test("works in Node, and brings no other package", async () => {
    assert.equal(await node("node.js"), answer("cpu"));
    assert.deepEqual((await readdir(join(cwd, "node_modules"))).filter((name) => !name.startsWith(".")), ["tilemat"]);
    // npm asks the registry even about an optional peer, and without a network waits over a minute for it.
    assert.deepEqual(Object.keys(await readJSON(cwd, "node_modules/tilemat/package.json")).filter((field) => /dependencies/i.test(field)), []);
  });

  test("can be required, whether or not Node can require an ES module", async () => {
    if (!process.features.require_module) return assert.equal(await node("require.cjs"), `${version} 3 a copy`);
    assert.equal(await node("require.cjs"), `${version} 3 shared with import`);
    assert.equal(await node("--no-experimental-require-module", "require.cjs"), `${version} 3 a copy`);
  });

  test("has exact types, for Node's two kinds of module and for a bundler", async () => {
    assert.equal(await typeCheck(cwd, "--module", "node16", "types.mts", "require.cts"), "");
    assert.equal(await typeCheck(cwd, "--module", "preserve", "--skipLibCheck", "types.mts"), "");
  });

  test("works from a plain module script and a worker", inBrowser, async () => {
    assert.deepEqual(await visit(cwd, "plain.html"), [answer("cpu"), answer("webgpu")]);
  });

  test("works in a Vite production build and its worker", inBrowser, async () => {
    await node(tool("vite/bin/vite.js"), "build", "--base", "./");
    assert.deepEqual(await visit(join(cwd, "dist"), "index.html"), [answer("cpu"), answer("cpu")]);
  });

  test("works in Vite's development server", inBrowser, async (t) => {
    const { createServer } = await import("vite");
    // Vite would also scan the other pages, whose packages may be absent.
    const server = await createServer({ root: cwd, logLevel: "error", optimizeDeps: { entries: "index.html" }, server: { host: "127.0.0.1", port: 0, watch: null } });
    t.after(() => server.close());
    await server.listen();
    assert.deepEqual(await resultsAt(server.resolvedUrls.local[0]), [answer("cpu"), answer("cpu")]);
  });

  test("works in Vue's ref and reactive", inBrowser, async () => {
    await link("vue");
    await node(tool("vite/bin/vite.js"), "build", "vue", "--base", "./");
    assert.equal(await visit(join(cwd, "vue/dist"), "index.html"), "1,2; 6");
  });

  /** Bundles with webpack's defaults, and returns the folder. */
  async function webpack(target, entry, filename) {
    const path = join(cwd, `webpack-${target}`);
    const config = { mode: "production", context: cwd, target, entry, output: { path, filename }, performance: false };
    const { errors, warnings } = (await promisify((await import("webpack")).default)(config)).toJson();
    assert.deepEqual([...errors, ...warnings], []);
    assert.ok(!(await readFile(join(path, filename), "utf8")).includes(cwd), "the bundle gives away where it was built");
    return path;
  }

  test("works in a webpack bundle and its worker", inBrowser, async () => {
    const folder = await webpack("web", "./page.js", "main.js");
    await writeFile(join(folder, "index.html"), '<meta charset="utf-8"><script src="main.js"></script>');
    assert.deepEqual(await visit(folder, "index.html"), [answer("cpu"), answer("cpu")]);
  });

  test("works in a webpack bundle for Node", async () => {
    assert.equal(await node(join(await webpack("node", "./node.js", "main.cjs"), "main.cjs")), answer("cpu"));
  });

  /** The arguments with which docs/installing.md has esbuild copy the wasm files. */
  const wasmFiles = ["node_modules/tilemat/*.wasm", "--loader:.wasm=copy", "--entry-names=[name]"];
  let building;
  async function esbuild(...args) {
    await (building ??= run("go", ["build", "-o", `${scratch}/`, "github.com/evanw/esbuild/cmd/esbuild"]));
    await run(join(scratch, "esbuild"), ["--bundle", "--log-level=error", ...args], { cwd });
  }

  for (const [format, extension] of [["esm", ".mjs"], ["cjs", ".cjs"], ["iife", ".cjs"]]) {
    test(`works in esbuild's ${format} for Node, in the project or with the files beside it`, async () => {
      const flags = ["node.js", "--platform=node", `--format=${format}`, `--out-extension:.js=${extension}`];
      const [inside, outside] = [cwd, scratch].map((folder) => join(folder, `node-${format}`));
      await esbuild(...flags, `--outdir=${inside}`);
      assert.equal(await node(join(inside, `node${extension}`)), answer("cpu"));

      await esbuild(...flags, `--outdir=${outside}`);
      assert.match(await node(join(outside, `node${extension}`)), /^TilematError unavailable .*node-\w+.tilemat\.wasm.*copy node_modules/);
      await esbuild(...flags, ...wasmFiles, `--outdir=${outside}`);
      assert.equal(await node(join(outside, `node${extension}`)), answer("cpu"));
    });

    test(`works in esbuild's ${format} for a page and a worker, with the files beside it`, inBrowser, async () => {
      const folder = join(cwd, `page-${format}`);
      // A loader of CommonJS runs it within a function. As a bare script, its names would be globals.
      const loader = format === "cjs" ? ["--banner:js=(() => {", "--footer:js=})();"] : [];
      const flags = ["script.js", `--format=${format}`, ...loader, `--outdir=${folder}/js`];
      await esbuild(...flags);
      await writeFile(join(folder, "index.html"), `<meta charset="utf-8"><script src="js/script.js" type="${format === "esm" ? "module" : ""}"></script>`);
      assert.match(await visit(folder, "index.html"), /^TilematError unavailable .*app\/js\/tilemat\.wasm.*404; copy node_modules/);

      await esbuild(...flags, ...wasmFiles);
      const withWorker = () => {
        const [{ src, type }] = document.scripts;
        const worker = new Worker(src, { type: type || "classic" });
        return Promise.all([globalThis.results, new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)))]);
      };
      assert.deepEqual(await visit(folder, "index.html", withWorker), [answer("cpu"), answer("cpu")]);
    });
  }

  for (const [mode, extension, flags] of [["CommonJS", "cjs", []], ["ES module", "js", ["--experimental-vm-modules"]]]) {
    test(`works in Jest's ${mode} mode, with and without jsdom and fake timers`, async () => {
      const config = JSON.stringify({ testMatch: [`**/jest/*.test.${extension}`], cacheDirectory: join(scratch, "jest") });
      const report = JSON.parse(await node(...flags, tool("jest/bin/jest.js"), "--json", "--runInBand", "--no-watchman", "--config", config));
      assert.deepEqual([report.numPassedTests, report.numTotalTests], [4, 4]);
    });
  }

  test("says how to get WebGPU in Node", async () => {
    assert.match(await node("device.js", "webgpu"), /^TilematError unavailable .*npm install webgpu/);
  });

  eachDevice("with the webgpu package installed", ({ backend }) => {
    if (backend !== "webgpu") return;
    test("finds it when WebGPU is named, also from a bundle, and only then", async (t) => {
      await link("webgpu");
      t.after(() => rm(join(cwd, "node_modules/webgpu")));
      assert.equal(await node("device.js", "webgpu"), "webgpu 7");
      await esbuild("device.js", "--platform=node", "--outfile=device.cjs");
      assert.equal(await node("device.cjs", "webgpu:0"), "webgpu 7");
      const passedOver = 'import("tilemat").then(({ open }) => open()).then((tm) => console.log(tm.device.passedOver[0].reason))';
      assert.match(await node("-e", passedOver), /no navigator\.gpu/);
    });
  });
});

describe("a git URL", () => {
  const repository = join(scratch, "repository");
  before(async () => {
    await run("git", ["init", "--quiet", "--bare", repository]);
    const settings = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgSign=false", "-c", "tag.gpgSign=false"];
    const git = (...args) => run("git", ["--git-dir", repository, "--work-tree", root, ...settings, ...args]);
    await git("add", "--", ".", ":(exclude,glob).*/**");
    await git("commit", "--quiet", "--message", "The working tree");
    await git("tag", `v${version}`);
  });

  test("gives npm the files of the tarball, types included", async () => {
    const cwd = join(scratch, "git");
    await Promise.all([install(cwd, () => `git+${pathToFileURL(repository)}`), installTarball()]);
    const files = (project) => readdir(join(project, "node_modules/tilemat"), { recursive: true });
    assert.deepEqual((await files(cwd)).sort(), (await files(fromTarball)).sort());
    assert.equal(await run(process.execPath, ["node.js"], { cwd }), answer("cpu"));
    assert.equal(await typeCheck(cwd, "--module", "nodenext", "types.mts", "require.cts"), "");
  });

  test("is built with the tools that the checkout is tested with", async () => {
    const { packages } = await readJSON(root, "web/package-lock.json");
    const locked = Object.keys(devDependencies).map((name) => [name, packages[`node_modules/${name}`].version]);
    assert.deepEqual(devDependencies, Object.fromEntries(locked));
  });

  test("says that it needs Go, where that is missing", async () => {
    await assert.rejects(run(process.execPath, ["scripts/prepare.js"], { env: { PATH: scratch } }), /needs Go 1\.\d+.*go\.dev\/dl/);
  });

  test("gives Go the module", async () => {
    const cwd = join(scratch, "go-module");
    // A module cache of its own keeps this made-up version out of the real one, which serves the dependencies.
    const [modules, proxy, flags = ""] = (await run("go", ["env", "GOMODCACHE", "GOPROXY", "GOFLAGS"])).split("\n");
    const env = {
      GOMODCACHE: join(scratch, "modules"),
      GOFLAGS: `${flags} -modcacherw -trimpath`, // the same flags share the build cache
      GOPROXY: `${pathToFileURL(join(modules, "cache/download"))},${proxy}`,
      GOPRIVATE: "github.com/tilemat",
      GOSUMDB: "off",
      CGO_ENABLED: "0",
      GIT_ALLOW_PROTOCOL: "file",
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: `url.${pathToFileURL(repository)}.insteadOf`,
      GIT_CONFIG_VALUE_0: "https://github.com/tilemat/tilemat",
    };
    await mkdir(cwd);
    await copyFile(join(consumer, "main.go.txt"), join(cwd, "main.go"));
    await run("go", ["mod", "init", "consumer"], { cwd, env });
    await run("go", ["get", `github.com/tilemat/tilemat@v${version}`], { cwd, env });
    assert.equal(await run("go", ["run", "."], { cwd, env }), "[4 8] <nil>\n[1 2] <nil>");
  });
});
