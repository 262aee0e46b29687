// Modules that web/build/playground.go makes while it bundles.

declare module "playground:examples" {
  /** The files of the examples folder, in order. */
  const examples: { id: string; title: string; summary: string; code: string }[];
  export default examples;
}

declare module "playground:api" {
  /** The documented members of each class and interface, by its name. */
  const api: Record<string, { name: string; signature: string; doc: string }[] | undefined>;
  export default api;
}
