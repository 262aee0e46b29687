import { TilematError } from "./errors.js";
import { Resource } from "./resource.js";

/** Owns the matrices made while its function runs. */
export interface Scope {
  /** Lets a matrix outlive the scope, as if the function had returned it. */
  keep<R extends Resource>(resource: R): R;
}

/** The scopes that are open on one device, innermost last. @internal */
export class Scopes {
  readonly #open: Resource[][] = [];
  readonly #unowned: (resource: Resource) => void;

  /** `unowned` is told of each resource that no scope will dispose. */
  constructor(unowned: (resource: Resource) => void) {
    this.#unowned = unowned;
  }

  adopt(resource: Resource): void {
    const owner = this.#open.at(-1);
    if (owner) owner.push(resource);
    else this.#unowned(resource);
  }

  run<R>(body: (scope: Scope) => R): R {
    if (typeof body !== "function" || Reflect.get(body, Symbol.toStringTag) === "AsyncFunction") {
      throw new TilematError(
        "argument",
        "scope: needs a synchronous function, as a scope would end at the first await: return the promise instead",
      );
    }
    const owned: Resource[] = [];
    const kept = new Set<unknown>();
    this.#open.push(owned);
    try {
      const result = body({
        keep: (resource) => {
          if (!this.#open.includes(owned)) throw new TilematError("argument", "keep: the scope has ended");
          collectReachable(resource, kept);
          return resource;
        },
      });
      collectReachable(result, kept);
      return result;
    } finally {
      this.#open.pop();
      for (const resource of owned) {
        if (!kept.has(resource)) resource.dispose();
        else if (!resource.disposed) this.adopt(resource);
      }
    }
  }
}

/** Adds to `found` all that `value` is or holds, in arrays, maps, sets and objects. */
function collectReachable(value: unknown, found: Set<unknown>): void {
  if (typeof value !== "object" || value === null || found.has(value) || ArrayBuffer.isView(value)) return;
  found.add(value);
  if (value instanceof Resource) return;
  const members = value instanceof Map || value instanceof Set ? value.values() : Object.values(value);
  for (const member of members) collectReachable(member, found);
}
