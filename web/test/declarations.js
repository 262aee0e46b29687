// Lists the package's type declarations, with one fact a line, so that an addition only adds lines.
import ts from "typescript";

const printer = ts.createPrinter({ removeComments: true });

/** Returns a node's source without comments, on one line. */
function text(node) {
  return node ? printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/\s+/g, " ") : "";
}

const typeParameters = (node) => (node.typeParameters ? `<${node.typeParameters.map(text).join(", ")}>` : "");

/** A union may gain members, so each is a fact of its own. */
const alternatives = (type) => (ts.isUnionTypeNode(type) ? type.types : [type]).map(text);

const isOptional = (symbol) => (symbol.flags & ts.SymbolFlags.Optional) !== 0;

/** Returns the facts about everything that a declaration file exports. */
export function listDeclarations(file) {
  const program = ts.createProgram([file], { lib: ["lib.es2022.d.ts"], module: ts.ModuleKind.NodeNext, types: [], strict: true });
  const checker = program.getTypeChecker();
  const lines = [];

  function listProperties(prefix, type) {
    for (const property of checker.getPropertiesOfType(type)) {
      for (const node of property.declarations ?? []) {
        if (ts.isPrivateIdentifier(node.name) || program.isSourceFileDefaultLibrary(node.getSourceFile())) continue;
        const name = prefix + text(node.name) + (isOptional(property) ? "?" : "");
        if (ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) listSignature(name, node);
        else if (node.type) lines.push(...alternatives(node.type).map((alternative) => `${name}: ${alternative}`));
      }
    }
  }

  /** An object of options is known by its properties, whatever its type is called. */
  function parameterText(owner, { type, name, dotDotDotToken }) {
    if (!ts.isTypeReferenceNode(type) || !text(type.typeName).endsWith("Options")) {
      return (text(name) === "this" ? "this: " : "") + (dotDotDotToken ? "..." : "") + text(type);
    }
    const options = checker.getTypeFromTypeNode(type);
    listProperties(`${owner} option `, options);
    const required = checker.getPropertiesOfType(options).filter((property) => !isOptional(property));
    return `{${required.map((property) => property.name).join(", ")}}`;
  }

  /** Each count of arguments that a function takes is a fact, so it may gain optional ones. */
  function listSignature(name, node) {
    const parameters = node.parameters.map((parameter) => parameterText(name, parameter));
    const required = node.parameters.filter((parameter) => !parameter.questionToken).length;
    for (let count = required; count <= parameters.length; count++) {
      lines.push(`${name}${typeParameters(node)}(${parameters.slice(0, count).join(", ")})${node.type ? ": " : ""}${text(node.type)}`);
    }
  }

  for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    for (const node of symbol.declarations) {
      const name = exported.name + typeParameters(node);
      if (ts.isFunctionDeclaration(node)) {
        listSignature(exported.name, node);
      } else if (ts.isTypeAliasDeclaration(node)) {
        lines.push(...alternatives(node.type).map((alternative) => `${name} = ${alternative}`));
      } else if (ts.isVariableDeclaration(node)) {
        lines.push(`${name}: ${text(node.type ?? node.initializer)}`);
      } else {
        lines.push(`${name} is an object type`);
        listProperties(`${exported.name}.`, checker.getDeclaredTypeOfSymbol(symbol));
        for (const constructor of node.members.filter(ts.isConstructorDeclaration)) listSignature(`new ${exported.name}`, constructor);
      }
    }
  }
  return lines;
}
