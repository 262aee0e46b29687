import { install, type Go } from "go:support";
import { TilematError, messageOf } from "./errors.js";
import type { WasmSource } from "./types.js";

/** The URL or path that the library's wasm file came from, if an option gave one. */
let givenLocation: string | undefined;

/** Fetches or reads the library's wasm file and compiles it. @internal */
export async function compile(source?: WasmSource): Promise<WebAssembly.Module> {
  // Bundlers recognise this very expression, and copy the file.
  const module = await compileFile("open", "tilemat.wasm", source ?? new URL("./tilemat.wasm", import.meta.url));
  givenLocation = isLocation(source) && !/^(data|blob):/.test(String(source)) ? String(source) : undefined;
  return module;
}

/**
 * Compiles a wasm file that loads on first use. Without a source it looks beside the script, and then beside the
 * library's file: a bundler that did not copy that one has not copied this one, and may have left the script no URL.
 * @internal
 */
export async function compileLater(
  operation: string,
  file: string,
  source: WasmSource | undefined,
  besideScript: () => URL,
): Promise<WebAssembly.Module> {
  if (source) return compileFile(operation, file, source);
  try {
    return await compileFile(operation, file, besideScript());
  } catch (error) {
    if (givenLocation) return compileFile(operation, file, givenLocation.replace(/[^/\\?#]*(?=[?#]|$)/, file));
    throw error instanceof TilematError ? error : cannotLoad(operation, file, error);
  }
}

function isLocation(source: unknown): source is string | URL {
  return typeof source === "string" || source instanceof URL;
}

function cannotLoad(operation: string, file: string, cause: unknown): TilematError {
  const message = `${operation}: cannot load ${file}: ${messageOf(cause)}; ${operation}({ wasm }) says where the file is`;
  return new TilematError("unavailable", message, { cause });
}

/** Compiles the wasm file that `operation` needs. */
async function compileFile(operation: string, file: string, source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  try {
    return await (isLocation(source) ? compileFrom(source) : WebAssembly.compile(source));
  } catch (cause) {
    throw cannotLoad(operation, isLocation(source) ? `${file} from ${String(source).slice(0, 200)}` : file, cause);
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
