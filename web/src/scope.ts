import { TilematError } from "./errors.js";
import { stateOf, statesIn, type Resource, type State } from "./resource.js";

/** Owns the matrices made while its function runs. */
export interface Scope {
  /** Lets a matrix outlive the scope, as if the function had returned it. */
  keep<R extends Resource>(resource: R): R;
}

let scopesMade = 0;

/** Returns a number that orders scopes of both kinds by age. @internal */
export const nextSerial = (): number => ++scopesMade;

/** The scopes whose functions are running on one device, innermost last. @internal */
export class Scopes {
  readonly #open: State[][] = [];
  readonly #unowned: (state: State) => void;

  /** `unowned` is told of each resource that none of these scopes will dispose. */
  constructor(unowned: (state: State) => void) {
    this.#unowned = unowned;
  }

  adopt(resource: Resource): void {
    const owner = this.#open.at(-1);
    if (owner) owner.push(stateOf(resource));
    else this.#unowned(stateOf(resource));
  }

  run<R>(body: (scope: Scope) => R): R {
    if (typeof body !== "function" || Reflect.get(body, Symbol.toStringTag) === "AsyncFunction") {
      throw new TilematError(
        "argument",
        "scope: needs a synchronous function, as a scope would end at the first await: return the promise instead, or use tm.newScope()",
      );
    }
    const serial = nextSerial();
    const owned: State[] = [];
    const kept = new Set<State>();
    this.#open.push(owned);
    try {
      const result = body({
        keep: (resource) => {
          if (!this.#open.includes(owned)) throw new TilematError("argument", "keep: the scope has ended");
          statesIn(resource, kept);
          return resource;
        },
      });
      statesIn(result, kept);
      return result;
    } finally {
      this.#open.pop();
      for (const state of owned) {
        // An explicit scope that the function has left open belongs to a task that goes on.
        const outlives = kept.has(state) || (state.scope && state.scope.serial > serial);
        if (!outlives) state.resource.dispose();
        else if (state.handle !== 0) this.adopt(state.resource);
      }
    }
  }
}
