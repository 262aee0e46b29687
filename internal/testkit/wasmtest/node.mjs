#!/usr/bin/env node
// Runs a GOOS=js program in Node, with Dawn (the npm package webgpu) as navigator.gpu:
//
//   GOOS=js GOARCH=wasm go test -exec $PWD/internal/testkit/wasmtest/node.mjs ./...
//   node internal/testkit/wasmtest/node.mjs prebuilt.wasm -test.v
//
// Dawn is looked for in web/node_modules, then from the program's folder upwards.
// On a machine without Go, put wasm_exec.js beside the program. Where Dawn finds no
// GPU it is given Chromium's SwiftShader, unless $VK_ICD_FILENAMES is set.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";
import vm from "node:vm";

const argv = process.argv.slice(2);
if (argv.length === 0) {
  console.error("usage: node.mjs PROGRAM.wasm [ARGUMENT...]");
  process.exit(2);
}
const folder = path.dirname(path.resolve(argv[0]));
const swiftShader = "/usr/lib/chromium/vk_swiftshader_icd.json";

async function loadDawn() {
  const paths = [fileURLToPath(new URL("../../../web", import.meta.url)), folder];
  try {
    return await import(pathToFileURL(createRequire(import.meta.url).resolve("webgpu", { paths })));
  } catch (error) {
    console.error(`cannot load the npm package webgpu: run \`make deps\`\n${error.message}`);
    process.exit(1);
  }
}

function findSupport() {
  const beside = path.join(folder, "wasm_exec.js");
  if (fs.existsSync(beside)) return beside;
  return path.join(execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim(), "lib", "wasm", "wasm_exec.js");
}

const dawn = await loadDawn();
const gpu = dawn.create([]);
if (!process.env.VK_ICD_FILENAMES && fs.existsSync(swiftShader) && !(await gpu.requestAdapter())) {
  // Vulkan has read its settings by now, so this takes a new process.
  const env = { ...process.env, VK_ICD_FILENAMES: swiftShader };
  process.exit(spawnSync(process.execPath, process.argv.slice(1), { env, stdio: "inherit" }).status ?? 1);
}
Object.assign(globalThis, dawn.globals, { fs, path });
Object.defineProperty(globalThis, "navigator", { value: { gpu }, configurable: true });

const support = findSupport();
vm.runInThisContext(fs.readFileSync(support, "utf8"), { filename: support });
const go = new globalThis.Go();
go.argv = argv;
// Go has room for only a few kilobytes of environment.
const passed = Object.entries(process.env).filter(([name]) => name === "CI" || name.startsWith("TILEMAT_"));
go.env = { TMPDIR: os.tmpdir(), ...Object.fromEntries(passed) };
go.exit = process.exit;
process.on("beforeExit", () => {
  console.error("the program is waiting for something that will never happen");
  process.exit(1);
});
const { instance } = await WebAssembly.instantiate(fs.readFileSync(argv[0]), go.importObject);
globalThis.tilematMemory = instance.exports.mem; // for the CPU back end's SIMD routines
await go.run(instance);
