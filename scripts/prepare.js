// Builds the npm package when npm installs it from git. The files go beside package.json,
// so that node_modules/tilemat looks the same as when it comes from a tarball of web/dist.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const dist = join("web", "dist");

function fail(message) {
  console.error(`tilemat: ${message}`);
  process.exit(1);
}

const [, goVersion] = /^go (\S+)/m.exec(readFileSync("go.mod", "utf8"));
const needsGo = `installing from git compiles the package, which needs Go ${goVersion} or later`;

// npm clones under the home folder, where a Go workspace of the user's would claim the clone.
const build = spawnSync("go", ["run", "./web/build", "-site=false"], { stdio: "inherit", env: { ...process.env, GOWORK: "off" } });
if (build.error) {
  fail(`${needsGo}, and go cannot be run (${build.error.code}). Install it from https://go.dev/dl/ and put it on the PATH, or install a tarball of tilemat.`);
}
if (build.status !== 0) fail(`${needsGo}, and the build failed as shown above.`);
if (!existsSync(join(dist, "index.d.ts"))) fail(`the type declarations need TypeScript: run "npm install" in ${process.cwd()} first.`);

const atRootAlready = ["package.json", "README.md", "LICENSE"];
for (const name of readdirSync(dist)) {
  if (!atRootAlready.includes(name)) copyFileSync(join(dist, name), name);
}
