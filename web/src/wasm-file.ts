// Compiles one wasm file from one source. Each failure names its cause and its cure.
import { TilematError, describe, messageOf } from "./errors.js";
import { builtin, isOldNode } from "./node.js";
import type { WasmSource } from "./types.js";
import { version } from "./version.js";

const copyFiles = "copy node_modules/tilemat/*.wasm there, or say where the file is with the option { wasm }";
const updateEngine = "tilemat needs a browser from 2023 or later, or Node 20.16, 22.3 or later";

/** The shortest module: the magic number and the format's version, with which every module starts. */
const emptyModule = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);

/** Makes the error for a problem and its cure. */
type Refuse = (problem: string, cure: string, cause?: unknown) => TilematError;

/** Unlike instanceof, this also knows the objects of another realm, such as Node's under Jest. */
const isA = (kind: string, value: unknown) => Object.prototype.toString.call(value) === `[object ${kind}]`;

/** @internal */
export function isLocation(source: unknown): source is string | URL {
  return typeof source === "string" || isA("URL", source);
}

/** Compiles the file that `operation` needs, and checks that it is that file. @internal */
export async function compileFile(operation: string, file: string, source: WasmSource | undefined): Promise<WebAssembly.Module> {
  const from = isLocation(source) ? ` from ${String(source).slice(0, 200)}` : "";
  const refuse: Refuse = (problem, cure, cause) =>
    new TilematError("unavailable", `${operation}: cannot load ${file}${from}: ${problem}; ${cure}`, { cause });

  if (typeof WebAssembly === "undefined") {
    throw refuse("there is no WebAssembly here", "turn off what disables it, such as a browser's lockdown mode or Node's --jitless");
  }
  let module: WebAssembly.Module;
  if (isLocation(source)) module = await compileFrom(source, refuse);
  else if (ArrayBuffer.isView(source) || isA("ArrayBuffer", source)) module = await compileBytes(source as BufferSource, refuse);
  else if (isA("WebAssembly.Module", source)) module = source as WebAssembly.Module;
  else if (source) throw refuse(`the option wasm is ${describe(source)}`, "give a URL, a path, bytes or a WebAssembly.Module");
  else throw refuse("the script has no URL to look beside", isOldNode() ? updateEngine : "say where the file is with the option { wasm }");

  // web/build gives each file an export that is named for the file and the version.
  const label = WebAssembly.Module.exports(module).find(({ name }) => name.includes(".wasm@"))?.name;
  if (label === `${file}@${version}`) return module;
  throw refuse(`it is ${label ?? "another file"}, not this package's ${file}@${version}`, `clear any cache of it, and ${copyFiles}`);
}

async function compileFrom(location: string | URL, refuse: Refuse): Promise<WebAssembly.Module> {
  const text = String(location);
  const files = /^(https?|data|blob):/.test(text) ? undefined : builtin("fs/promises");
  let content: BufferSource | WebAssembly.Module;
  try {
    content = await (files ? files.readFile(text.startsWith("file:") ? new URL(text) : text) : download(location, refuse));
  } catch (cause) {
    if (cause instanceof TilematError) throw cause;
    throw refuse(messageOf(cause), files ? copyFiles : cureForNoResponse(text), cause);
  }
  return content instanceof WebAssembly.Module ? content : compileBytes(content, refuse);
}

/** Returns the module if it compiles as it arrives, and else its bytes. */
async function download(location: string | URL, refuse: Refuse): Promise<WebAssembly.Module | ArrayBuffer> {
  let response = await fetch(location);
  if (response.ok && response.headers.get("Content-Type") === "application/wasm") {
    try {
      return await WebAssembly.compileStreaming(response);
    } catch {
      // Only the bytes can tell what is wrong, and they are spent.
      response = await fetch(location);
    }
  }
  if (response.ok) return response.arrayBuffer();
  throw refuse(`the server answered ${response.status}`, response.status === 404 ? copyFiles : `have it serve the file, or ${copyFiles}`);
}

function cureForNoResponse(location: string): string {
  if (isOldNode()) return updateEngine;
  if (location.startsWith("file:")) return "a page cannot read from disk, so serve it over http";
  return "check the network, a content security policy's connect-src, and CORS if the file is on another origin";
}

async function compileBytes(source: BufferSource, refuse: Refuse): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(source);
  } catch (cause) {
    const bytes = ArrayBuffer.isView(source) ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength) : new Uint8Array(source);
    if (/^\W*<\S/.test(String.fromCharCode(...bytes.subarray(0, 100)))) {
      throw refuse("it is an HTML page, as many servers send for a missing file", copyFiles, cause);
    }
    if (emptyModule.some((byte, at) => bytes[at] !== byte)) {
      throw refuse("it is not WebAssembly", `if it is compressed, serve it with Content-Encoding; if not, ${copyFiles}`, cause);
    }
    throw refuse(messageOf(cause), await cureForEngine(cause, `if the file is cut short or damaged, copy it again; ${updateEngine}`), cause);
  }
}

/** Returns the cure for an engine that will not compile or start a module, or `otherwise` if neither policy nor memory is why. */
async function cureForEngine(cause: unknown, otherwise: string): Promise<string> {
  try {
    await WebAssembly.compile(emptyModule);
  } catch {
    return "add 'wasm-unsafe-eval' to script-src in the content security policy";
  }
  return /memory/i.test(messageOf(cause)) && !(cause instanceof WebAssembly.CompileError)
    ? "free some memory, or raise the process's limit on it"
    : otherwise;
}

/** Throws the error for a module that has compiled but cannot start. @internal */
export async function cannotStart(operation: string, file: string, cause: unknown): Promise<never> {
  if (cause instanceof TilematError) throw cause;
  const cure = await cureForEngine(cause, updateEngine);
  throw new TilematError("unavailable", `${operation}: cannot start ${file}: ${messageOf(cause)}; ${cure}`, { cause });
}
