// Finds the wasm files, wherever a bundler has left the script, and gives their programs a place to run.
import { install, type Go } from "go:support";
import { builtin, commonJSScript, findInstalled } from "./node.js";
import type { WasmSource } from "./types.js";
import { compileFile, isLocation } from "./wasm-file.js";

/** The classic script that holds this code. A page tells it only while the script first runs. */
const script = typeof document === "undefined" ? null : document.currentScript;

/** The URL or path that the library's wasm file came from, if an option gave one. */
let givenLocation: string | undefined;

// Bundlers recognise this very expression, and copy the file.
const libraryFile = () => new URL("./tilemat.wasm", import.meta.url);

/** Fetches or reads the library's wasm file and compiles it. @internal */
export async function compile(source?: WasmSource): Promise<WebAssembly.Module> {
  const module = await compileLater("open", "tilemat.wasm", source, libraryFile);
  givenLocation = isLocation(source) && !/^(data|blob):/.test(String(source)) ? String(source) : undefined;
  return module;
}

/**
 * Compiles a wasm file. Without a source it looks beside the script; beside the library's file, as a bundler that did
 * not copy that one has not copied this one; and in Node, in the installed package, which a bundle can often still see.
 * @internal
 */
export async function compileLater(
  operation: string,
  file: string,
  source: WasmSource | undefined,
  besideScript: () => URL,
): Promise<WebAssembly.Module> {
  const from = (place: WasmSource | undefined) => compileFile(operation, file, place);
  if (source) return from(source);
  const [bundled, guessed] = [urlOrNone(besideScript), besideClassicScript(file)];
  const given = givenLocation?.replace(/[^/\\?#]*(?=[?#]|$)/, file);
  let failure: Error | undefined;
  for (const place of bundled ? [bundled, given] : [given, guessed]) {
    try {
      if (place) return await from(place);
    } catch (error) {
      // The place that the caller chose is the one to mend.
      if (!failure || place === given) failure = error as Error;
    }
  }
  return from(findInstalled(`tilemat/${file}`, bundled ?? guessed)).catch((error: unknown) => {
    throw failure ?? error;
  });
}

/** Returns where the library's wasm file belongs, which is a place within the package or the bundle. @internal */
export function besideLibrary(): URL | undefined {
  return urlOrNone(libraryFile) ?? besideClassicScript("tilemat.wasm");
}

/** Stands in for import.meta.url, which CommonJS and a classic script or worker do not have. */
function besideClassicScript(file: string): URL | undefined {
  // An inline script has no URL, and an image that is named "currentScript" must not pass for a script.
  const src = script?.tagName === "SCRIPT" && (script as HTMLScriptElement).src;
  return urlOrNone(() => new URL(file, commonJSScript() ?? (src || location.href)));
}

function urlOrNone(make: () => URL): URL | undefined {
  try {
    return make();
  } catch {
    return undefined;
  }
}

/**
 * Returns Go's runtime support with `globals` as its global object. A name that
 * it lacks is read from the real one, and nothing is ever written there.
 * @internal
 */
export function isolatedGo(globals: object): Go {
  // Go gets its own stand-ins for these, whatever the page means by the names.
  const own = Object.assign(globals, { fs: undefined, path: undefined, process: undefined });
  // Jest's jsdom hides these two.
  const { TextDecoder, TextEncoder } = builtin("util") ?? globalThis;
  Object.assign(own, { TextDecoder, TextEncoder });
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
