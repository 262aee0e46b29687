// Sets up TypeScript's language service on one program and the declarations that it can use.
import ts from "typescript";

export const programFile = "/program.js";
export const workerGlobalsFile = "/lib.webworker.d.ts";
const apiFile = "/playground/sandbox/api.ts";

const options: ts.CompilerOptions = {
  allowJs: true,
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  // Like the function that a program runs in, a module can await, and can shadow globals.
  moduleDetection: ts.ModuleDetectionKind.Force,
  lib: ["lib.esnext.d.ts", "lib.webworker.d.ts"],
  paths: { tilemat: ["/tilemat/index.d.ts"] },
  types: [],
};

/** Declares each member of the interface Playground as a global, with its doc comment. */
function globalsOf(api: string): string {
  const source = ts.createSourceFile(apiFile, api, ts.ScriptTarget.ESNext, true);
  const playground = source.statements.filter(ts.isInterfaceDeclaration).find(({ name }) => name.text === "Playground");
  const globals = playground?.members.map((member) => {
    const doc = api.slice(member.pos, member.getStart());
    return `${doc}${ts.isMethodSignature(member) ? "function" : "const"} ${api.slice(member.name?.getStart(), member.end)}`;
  });
  return `declare global {${globals?.join("") ?? ""}\n}`;
}

export class Project {
  readonly #files: Map<string, string>;
  readonly #service: ts.LanguageService;
  #version = 0;

  constructor(declarations: Record<string, string>) {
    const api = declarations[apiFile] ?? "";
    this.#files = new Map(Object.entries({ ...declarations, [apiFile]: api + globalsOf(api) }));
    this.#service = ts.createLanguageService({
      getCompilationSettings: () => options,
      getScriptFileNames: () => [apiFile, programFile],
      getScriptVersion: (name) => String(name === programFile ? this.#version : 0),
      getScriptSnapshot: (name) => {
        const text = this.#files.get(name);
        return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
      },
      getCurrentDirectory: () => "/",
      getDefaultLibFileName: () => "/lib.d.ts",
      fileExists: (name) => this.#files.has(name),
      readFile: (name) => this.#files.get(name),
    });
  }

  /** Returns the service, with `code` as the text of the program's file. */
  serviceFor(code: string): ts.LanguageService {
    if (code !== this.#files.get(programFile)) this.#version++;
    this.#files.set(programFile, code);
    return this.#service;
  }
}
