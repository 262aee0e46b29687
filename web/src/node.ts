// What only Node has. Nothing here is imported, so a bundler that builds for browsers sees none of it.

interface Builtins {
  "fs/promises": { readFile(path: string | URL): Promise<BufferSource> };
  module: {
    createRequire(from: string): { resolve(specifier: string): string };
    Module: new (id: string) => { require(path: string): unknown };
  };
  url: { pathToFileURL(path: string): URL };
  util: Pick<typeof globalThis, "TextDecoder" | "TextEncoder">;
}

interface Process {
  argv?: string[];
  versions?: { node?: string };
  getBuiltinModule?<Name extends keyof Builtins>(name: Name): Builtins[Name];
}

/** The path of the running script, where that is CommonJS. */
declare const __filename: string | undefined;

const nodeProcess = () => (globalThis as { process?: Process }).process;

/** Returns one of Node's own modules, or undefined in a browser. @internal */
export function builtin<Name extends keyof Builtins>(name: Name): Builtins[Name] | undefined {
  return nodeProcess()?.getBuiltinModule?.(name);
}

/** Reports whether this is a Node from before `builtin` could work. @internal */
export function isOldNode(): boolean {
  return nodeProcess()?.versions?.node !== undefined && !builtin("url");
}

/** Returns the URL of the running script, where that is CommonJS. @internal */
export function commonJSScript(): string | undefined {
  return typeof __filename === "string" ? builtin("url")?.pathToFileURL(__filename).href : undefined;
}

/**
 * Returns the path of an installed package or of a file in one. It looks from `script`, and then from the
 * program's main script, as a package that is installed by a link cannot see the program's other packages.
 * @internal
 */
export function findInstalled(specifier: string, script: URL | undefined): string | undefined {
  // With no main script, as in the REPL, any name stands for one in the working folder.
  const main = builtin("url")?.pathToFileURL(nodeProcess()?.argv?.[1] ?? "main");
  for (const from of [script, main]) {
    try {
      if (from) return builtin("module")?.createRequire(from.href).resolve(specifier);
    } catch {
      // It is not installed there.
    }
  }
  return undefined;
}

/** Runs the module at a path with Node's own loader, which unlike Jest's can require an ES module. @internal */
export function requireFile(path: string): unknown {
  const loader = builtin("module");
  return loader && new loader.Module(path).require(path);
}
