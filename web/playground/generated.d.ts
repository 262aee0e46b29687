// Modules that web/build makes while it bundles.

declare module "playground:examples" {
  /** The files of the examples folder, in order. */
  const examples: { id: string; title: string; summary: string; code: string }[];
  export default examples;
}

declare module "playground:declarations" {
  /** The package's declarations, and sandbox/api.ts with what it imports: the text of each file, by its path. */
  const declarations: Record<string, string>;
  export default declarations;
}
