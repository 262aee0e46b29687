// Finds the keys and the strings that an argument may hold.
import ts from "typescript";
import { programFile } from "./project.js";

/** A longer list would hide the code. Completion still has them all. */
const mostChoices = 16;

/** Returns the innermost node of the program that touches a position and passes a test. */
export function innermost<N extends ts.Node>(service: ts.LanguageService, position: number, test: (node: ts.Node) => node is N): N | undefined {
  let found: N | undefined;
  const descend = (node: ts.Node): void => {
    if (node.pos > position || node.end < position) return;
    if (test(node)) found = node;
    node.forEachChild(descend);
  };
  service.getProgram()?.getSourceFile(programFile)?.forEachChild(descend);
  return found;
}

/** Reports whether one would write a property in an object literal, unlike the members of a matrix or an array. */
export function isOptionKey({ declarations: [declaration] = [] }: ts.Symbol): boolean {
  return !!declaration && !ts.isClassLike(declaration.parent) && !declaration.getSourceFile().fileName.startsWith("/lib.es");
}

/** Returns the members of a union, or else the type itself. */
function alternatives(type: ts.Type): ts.Type[] {
  const bound = type.isTypeParameter() ? (type.getConstraint() ?? type) : type;
  return bound.isUnion() ? bound.types.flatMap(alternatives) : [bound];
}

function stringsOf(type: ts.Type): string[] {
  return alternatives(type).flatMap((member) => (member.isStringLiteral() ? member.value : []));
}

export function stringsExpectedAt(service: ts.LanguageService, node: ts.Expression): string[] {
  const type = service.getProgram()?.getTypeChecker().getContextualType(node);
  return type ? stringsOf(type) : [];
}

/** Returns the strings and the keys that a parameter takes, in the call whose arguments start at `from`. */
export function choicesFor(service: ts.LanguageService, from: number, index: number): string[] {
  const checker = service.getProgram()?.getTypeChecker();
  const call = innermost(service, from, (node): node is ts.CallExpression => ts.isCallExpression(node) && node.arguments.pos <= from);
  const declaration = call && checker?.getResolvedSignature(call)?.declaration;
  const parameter = declaration?.parameters[index];
  if (!checker || !parameter) return [];
  const type = checker.getTypeAtLocation(parameter);
  const keys = alternatives(type).flatMap((member) => member.getProperties().filter(isOptionKey).map(({ name }) => name));
  const choices = [...stringsOf(type).map((value) => `"${value}"`), ...new Set(keys)];
  return choices.length > mostChoices ? [...choices.slice(0, mostChoices), "…"] : choices;
}
