import { install, type Go } from "go:support";
import { TilematError, messageOf } from "./errors.js";
import type { WasmSource } from "./types.js";

/** Fetches or reads the library's wasm file and compiles it. @internal */
export function compile(source?: WasmSource): Promise<WebAssembly.Module> {
  // Bundlers recognise this very expression, and copy the file.
  return compileFile("open", "tilemat.wasm", source ?? new URL("./tilemat.wasm", import.meta.url));
}

/** Compiles the wasm file that `operation` needs. @internal */
export async function compileFile(operation: string, file: string, source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  const location = typeof source === "string" || source instanceof URL ? source : undefined;
  try {
    return await (location === undefined ? WebAssembly.compile(source as BufferSource) : compileFrom(location));
  } catch (cause) {
    const where = location === undefined ? "" : ` from ${String(location).slice(0, 200)}`;
    throw new TilematError(
      "unavailable",
      `${operation}: cannot load ${file}${where}: ${messageOf(cause)}; ${operation}({ wasm }) says where the file is`,
      { cause },
    );
  }
}

interface NodeGlobals {
  process?: { getBuiltinModule?(name: "fs/promises"): { readFile(path: string | URL): Promise<BufferSource> } };
}

async function compileFrom(location: string | URL): Promise<WebAssembly.Module> {
  // Unlike an import, this is invisible to a bundler that builds for browsers.
  const files = (globalThis as NodeGlobals).process?.getBuiltinModule?.("fs/promises");
  const text = String(location);
  if (files && !/^(https?|data|blob):/.test(text)) {
    return WebAssembly.compile(await files.readFile(text.startsWith("file:") ? new URL(text) : text));
  }
  const response = await fetch(location);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/**
 * Returns Go's runtime support with `globals` as its global object. A name that
 * it lacks is read from the real one, and nothing is ever written there.
 * @internal
 */
export function isolatedGo(globals: object): Go {
  // Go gets its own stand-ins for these, whatever the page means by the names.
  const own = Object.assign(globals, { fs: undefined, path: undefined, process: undefined });
  const scope = new Proxy(own, {
    get(target, name): unknown {
      if (Object.hasOwn(target, name)) return Reflect.get(target, name);
      const value: unknown = Reflect.get(globalThis, name);
      // A browser's setTimeout and its like refuse any other `this`.
      return typeof value === "function" && !value.prototype ? value.bind(globalThis) : value;
    },
  });
  return new (install(scope))();
}
