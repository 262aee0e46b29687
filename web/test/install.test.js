// Installs tilemat in an empty folder, as its users do, and runs the programs of consumer/ there.
import assert from "node:assert/strict";
import { copyFile, cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, serve, skipWithoutChromium } from "./chromium.js";
import { root, run } from "./commands.js";

const scratch = await mkdtemp(join(tmpdir(), "tilemat-install-"));
after(() => rm(scratch, { recursive: true }));

const consumer = join(root, "web/test/consumer");
const tool = (path) => join(root, "web/node_modules", path);
const answer = (backend) => `${backend}: 4,8; 1,2; 3`;

describe("the tarball of npm pack", () => {
  const cwd = join(scratch, "npm");
  before(async () => {
    await cp(consumer, cwd, { recursive: true });
    await writeFile(join(cwd, "package.json"), '{ "type": "module" }');
    const tarball = await run("npm", ["pack", "--silent", join(root, "web/dist")], { cwd });
    await run("npm", ["install", "--offline", "--no-audit", "--no-fund", `./${tarball}`], { cwd });
  });

  /** Returns the results of a page and of its worker, served under a sub-path. */
  async function visit(folder, file) {
    const [server, browser] = [await serve(folder, "/app/"), await launch({ webgpu: true })];
    try {
      const page = await browser.newPage();
      await page.goto(server.url + file);
      return await page.evaluate(() => globalThis.results);
    } finally {
      await browser.close();
      server.close();
    }
  }
  const inBrowser = { skip: skipWithoutChromium, timeout: 120_000 };

  test("works in Node", async () => {
    assert.equal(await run(process.execPath, ["node.js"], { cwd }), answer("cpu"));
  });

  test("has exact types", async () => {
    const flags = ["--noEmit", "--strict", "--target", "es2022", "--module", "nodenext"];
    assert.equal(await run(process.execPath, [tool("typescript/bin/tsc"), ...flags, "types.mts"], { cwd }), "");
  });

  test("works from a plain module script and a worker", inBrowser, async () => {
    assert.deepEqual(await visit(cwd, "plain.html"), [answer("cpu"), answer("webgpu")]);
  });

  test("works in a Vite production build and its worker", inBrowser, async () => {
    await run(process.execPath, [tool("vite/bin/vite.js"), "build", "--base", "./"], { cwd });
    assert.deepEqual(await visit(join(cwd, "dist"), "index.html"), [answer("cpu"), answer("cpu")]);
  });
});

test("the Go module installs from a git URL", async () => {
  const [repository, cwd] = [join(scratch, "repository"), join(scratch, "go")];
  await run("git", ["init", "--quiet", "--bare", repository]);
  const settings = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgSign=false", "-c", "tag.gpgSign=false"];
  const git = (...args) => run("git", ["--git-dir", repository, "--work-tree", root, ...settings, ...args]);
  await git("add", "--", ".", ":(exclude,glob).*/**");
  await git("commit", "--quiet", "--message", "The working tree");
  await git("tag", "v0.1.0");

  // A module cache of its own keeps this made-up version out of the real one, which serves the dependencies.
  const [modules, proxy] = (await run("go", ["env", "GOMODCACHE", "GOPROXY"])).split("\n");
  const env = {
    GOMODCACHE: join(scratch, "modules"),
    GOFLAGS: "-modcacherw -trimpath",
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
  await run("go", ["get", "github.com/tilemat/tilemat@v0.1.0"], { cwd, env });
  assert.equal(await run("go", ["run", "."], { cwd, env }), "[4 8] <nil>\n[1 2] <nil>");
});
