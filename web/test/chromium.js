// Drives headless Chromium, and serves it files.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

/** Returns the path of the first of some programs that is on PATH. */
export function onPath(names) {
  return names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);
}

/** The path of Chromium: $TILEMAT_CHROMIUM, or the first on PATH. */
export const chromiumPath = process.env.TILEMAT_CHROMIUM ?? onPath(["chromium", "chromium-browser", "google-chrome"]);

/** The `skip` option of a test that needs Chromium. In CI it is never skipped. */
export const skipWithoutChromium = !chromiumPath && !process.env.CI && "there is no Chromium: run `make deps`";

/** On Linux, a WebGPU canvas loses its device unless Chromium itself draws through Vulkan. */
const vulkan = process.platform === "linux" ? ["--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"] : [];

/** Starts Chromium. With `webgpu` it has an adapter even where there is no GPU, and with `canvas` that adapter can draw. */
export function launch({ webgpu, canvas }) {
  const quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
  return chromium.launch({
    executablePath: chromiumPath,
    args: [...quiet, "--no-first-run", webgpu ? "--enable-unsafe-webgpu" : "--disable-gpu", ...(canvas ? vulkan : [])],
  });
}

const contentTypes = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Answers a request from a folder that is served under a path. */
export async function sendFile(folder, base, request, response) {
  const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
  const content = path.startsWith(base) && (await readFile(join(folder, path.slice(base.length))).catch(() => undefined));
  response.writeHead(content ? 200 : 404, { "Content-Type": contentTypes[extname(path)] ?? "text/plain" });
  response.end(content || "");
}

/** Serves a folder on a free port of this machine, under a path that ends in "/". */
export async function serve(folder, base = "/") {
  const server = createServer((request, response) => sendFile(folder, base, request, response));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}${base}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
