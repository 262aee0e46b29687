// Prints the JavaScript API as JSON, for web/internal/docsite to lay out. The build runs it in Node, in web/.
import {
  Application,
  DeclarationReflection,
  ReflectionKind,
  TypeContext,
  type Comment,
  type CommentDisplayPart,
  type Reflection,
  type SignatureReflection,
  type SomeType,
  type TypeParameterReflection,
} from "typedoc";

/** An export, or a member of one. It matches Declaration in docsite/reference.go. */
interface Declaration {
  name: string;
  kind: "function" | "class" | "interface" | "type" | "value";
  /** One for each overload. The code is what follows the name, and the doc is Markdown. */
  forms: { code: string; doc: string }[];
  members: Declaration[];
}

const kinds = new Map<ReflectionKind, Declaration["kind"]>([
  [ReflectionKind.Function, "function"],
  [ReflectionKind.Method, "function"],
  [ReflectionKind.Class, "class"],
  [ReflectionKind.Interface, "interface"],
  [ReflectionKind.TypeAlias, "type"],
]);

function describe(reflection: DeclarationReflection): Declaration {
  const { name, signatures, children = [] } = reflection;
  return {
    name,
    kind: kinds.get(reflection.kind) ?? "value",
    forms: signatures?.map((signature) => ({ code: call(signature), doc: docOf(signature.comment) })) ?? [
      { code: definition(reflection), doc: docOf((reflection.getSignature ?? reflection).comment) },
    ],
    // No program calls a constructor, or a member that a symbol names.
    members: children.filter((child) => !child.kindOf(ReflectionKind.Constructor) && !child.name.startsWith("[")).map(describe),
  };
}

function call({ typeParameters, parameters = [], type }: SignatureReflection): string {
  const list = parameters.map(({ name, flags, type, defaultValue }) => {
    const optional = flags.isOptional || defaultValue !== undefined;
    const value = defaultValue && !["...", "{}"].includes(defaultValue) ? ` = ${defaultValue}` : "";
    return `${flags.isRest ? "..." : ""}${name}${optional && !value ? "?" : ""}: ${typeText(type)}${value}`;
  });
  return `${generics(typeParameters)}(${list.join(", ")}): ${typeText(type)}`;
}

function definition(reflection: DeclarationReflection): string {
  const { typeParameters, flags, getSignature } = reflection;
  const type = getSignature?.type ?? reflection.type;
  if (!type) return generics(typeParameters);
  if (reflection.kindOf(ReflectionKind.TypeAlias)) return `${generics(typeParameters)} = ${typeText(type)}`;
  // The question mark says it already.
  return flags.isOptional ? `?: ${typeText(type).replace(/^undefined \| | \| undefined$/, "")}` : `: ${typeText(type)}`;
}

function generics(parameters: TypeParameterReflection[] = []): string {
  const list = parameters.map(
    ({ name, type, default: fallback }) => name + (type ? ` extends ${typeText(type)}` : "") + (fallback ? ` = ${typeText(fallback)}` : ""),
  );
  return list.length > 0 ? `<${list.join(", ")}>` : "";
}

function typeText(type: SomeType | undefined): string {
  return type?.stringify(TypeContext.none) ?? "unknown";
}

function docOf(comment: Comment | undefined): string {
  if (!comment) return "";
  const blocks = comment.blockTags.map(({ tag, content }) => (tag === "@example" ? "" : `*${tag.slice(1)}* `) + markdown(content));
  return [markdown(comment.summary), ...blocks].join("\n\n");
}

function markdown(parts: CommentDisplayPart[]): string {
  return parts
    .map((part) => {
      if (part.kind !== "inline-tag") return part.text;
      const code = `\`${part.text}\``;
      return part.target instanceof DeclarationReflection ? `[${code}](#${anchor(part.target)})` : code;
    })
    .join("");
}

/** Returns "Matrix" for an export, and "Matrix.t" for a member. */
function anchor({ name, parent }: Reflection): string {
  return parent instanceof DeclarationReflection ? `${anchor(parent)}.${name}` : name;
}

const typedoc = await Application.bootstrap({
  entryPoints: ["pages/reference/exports.ts"],
  tsconfig: "pages/reference/tsconfig.json",
  readme: "none",
  sort: ["alphabetical"],
  excludeInternal: true,
  excludeExternals: true,
  excludeProtected: true,
  disableSources: true,
  skipErrorChecking: true,
  logLevel: "Error",
});
const project = await typedoc.convert();
if (!project?.children) throw new Error("TypeDoc found no exports");
console.log(JSON.stringify(project.children.map(describe)));
