// Turns what TypeScript's language service knows into what the editor shows.
import ts from "typescript";
import { choicesFor, innermost, isOptionKey, stringsExpectedAt } from "./arguments.js";
import { programFile, workerGlobalsFile, type Project } from "./project.js";
import type { Completions, Explanation, Place, Questions, Signature, Span } from "./protocol.js";

/** Most of a worker's hundreds of globals are of no use in the sandbox. */
const usefulWorkerGlobals = new Set(
  `console performance setTimeout setInterval clearTimeout clearInterval queueMicrotask structuredClone
  AbortController AbortSignal Blob File TextDecoder TextEncoder atob btoa crypto`.split(/\s+/),
);

export class Answers implements Questions {
  readonly #project: Project;

  constructor(project: Project) {
    this.#project = project;
  }

  completions({ code, position }: Place, explicit: boolean): Completions | undefined {
    const service = this.#project.serviceFor(code);
    const found = service.getCompletionsAtPosition(programFile, position, { includeSymbol: true });
    if (!found) return undefined;
    const string = innermost(service, position, ts.isStringLiteralLike);
    if (string && string.getStart() < position && (position < string.end || string.isUnterminated)) {
      // For a type parameter with a default, as in `{ type: "`, the service offers only the default.
      const strings = new Set([...found.entries.map(({ name }) => name), ...stringsExpectedAt(service, string)]);
      return { from: string.getStart() + 1, names: [...strings].map((name) => ({ name, secondary: false })) };
    }

    let from = position;
    while (/[\w$]/.test(code.charAt(from - 1))) from--;
    if (!explicit && from === position && !found.isMemberCompletion) return undefined;
    const forKey = found.isMemberCompletion && !code.slice(0, from).trimEnd().endsWith(".");
    const names = found.entries
      .filter((entry) => (forKey ? entry.symbol && isOptionKey(entry.symbol) : isUseful(entry, found.isMemberCompletion)))
      .map(({ name, kind }) => ({ name, secondary: kind === ts.ScriptElementKind.keyword }));
    return { from, names };
  }

  explainCompletion({ code, position }: Place, name: string): Explanation | undefined {
    const service = this.#project.serviceFor(code);
    const details = service.getCompletionEntryDetails(programFile, position, name, undefined, undefined, undefined, undefined);
    if (!details || [ts.ScriptElementKind.keyword, ts.ScriptElementKind.string].includes(details.kind)) return undefined;
    return explanation(details);
  }

  explain({ code, position }: Place): (Explanation & Span) | undefined {
    const info = this.#project.serviceFor(code).getQuickInfoAtPosition(programFile, position);
    if (!info?.displayParts || ts.displayPartsToString(info.displayParts) === "any") return undefined;
    return { ...explanation(info), from: info.textSpan.start, to: ts.textSpanEnd(info.textSpan) };
  }

  signature({ code, position }: Place): Signature | undefined {
    const service = this.#project.serviceFor(code);
    const help = service.getSignatureHelpItems(programFile, position, undefined);
    const item = help?.items[help.selectedItemIndex];
    if (!help || !item) return undefined;
    const parameters = item.parameters.map(({ displayParts }) => ts.displayPartsToString(displayParts).replace(/ \| undefined$/, ""));
    const index = item.isVariadic ? Math.min(help.argumentIndex, parameters.length - 1) : help.argumentIndex;
    const current = parameters[index];
    const [prefix, suffix] = [ts.displayPartsToString(item.prefixDisplayParts), ts.displayPartsToString(item.suffixDisplayParts)];
    const from = help.applicableSpan.start;
    if (current === undefined) return { parts: [prefix + parameters.join(", ") + suffix, "", ""], choices: [], from };
    const before = prefix + [...parameters.slice(0, index), ""].join(", ");
    const after = ["", ...parameters.slice(index + 1)].join(", ") + suffix;
    return { parts: [before, current, after], choices: choicesFor(service, from, index), from };
  }
}

function isUseful({ name, kind, symbol }: ts.CompletionEntry, isMember: boolean): boolean {
  // Where a type is unknown, TypeScript offers every word of the program, as this kind.
  if (kind === ts.ScriptElementKind.warning) return false;
  // Strings are offered once their quote is typed.
  if (kind === ts.ScriptElementKind.string) return false;
  return isMember || symbol?.valueDeclaration?.getSourceFile().fileName !== workerGlobalsFile || usefulWorkerGlobals.has(name);
}

function explanation({ displayParts, documentation = [] }: Pick<ts.QuickInfo, "displayParts" | "documentation">): Explanation {
  // The class that declares a member is often a base class that users never meet.
  const declaration = ts.displayPartsToString(displayParts).replace(/^\((method|property|getter)\) (\w+(<[^()]*?>)?\.)?/, "");
  // A link arrives as its opening, its text and its closing.
  const doc = documentation.map(({ kind, text }) => (kind === "link" ? "`" : text)).join("");
  return { declaration, doc };
}
