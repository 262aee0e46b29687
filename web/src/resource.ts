/// <reference lib="esnext.disposable" preserve="true" />
import { CopyNotice } from "./display.js";
import { TilematError } from "./errors.js";
import type { Owner } from "./ownership.js";
import type { Session } from "./session.js";
import type { Results } from "./types.js";

/** What the library knows of a resource. The resource and every proxy of it share one. @internal */
export interface State {
  /** The resource itself, never a proxy. */
  readonly resource: Resource;
  /** The device that it was made on. */
  readonly session: Session;
  /** Its index in Go's table of handles, or 0 once disposed. */
  handle: number;
  /** Whether the garbage collector is watching it, as no running scope does. */
  watched: boolean;
  /** The explicit scope that owns it, and so all that is made from it. */
  scope: Owner | undefined;
}

const state = Symbol("state");

/** Something that holds device memory until it is disposed. */
export abstract class Resource {
  /**
   * A proxy has no private fields, and may wrap each object that is read
   * through it. What a function returns escapes both troubles.
   * @internal
   */
  declare readonly [state]: () => State;

  /** @internal */
  constructor(session: Session, handle: number) {
    if (typeof handle !== "number" || typeof (session as Partial<Session> | undefined)?.unproxied !== "function") throw notConstructible();
    const own: State = { resource: this, session: session.unproxied(), handle, watched: false, scope: undefined };
    this[state] = () => own;
  }

  /** @internal */
  get session(): Session {
    return this[state]().session;
  }

  /** @internal */
  get handle(): number {
    return this[state]().handle;
  }

  /** Whether it has been disposed, by hand or by its scope. */
  get disposed(): boolean {
    return this.handle === 0;
  }

  /**
   * Drops this handle; using it afterwards is an error. The memory lives until
   * its last view, link and queued use end. Disposing twice does nothing.
   */
  dispose(): void {
    const own = this[state]();
    own.session.release(own);
  }

  /** The same as {@link dispose}, for `using`. */
  declare [Symbol.dispose]: () => void;
}

function notConstructible(): TilematError {
  return new TilematError("argument", "a matrix is made by a device, not by new: use tm.matrix(rows) or tm.sparse, after tm = await open()");
}

/** @internal */
export function stateOf(resource: Resource): State {
  return resource[state]();
}

/** Returns the states of the resources that `value` is or holds, in arrays, maps, sets and objects. @internal */
export function statesIn(value: unknown, found = new Set<State>(), seen = new Set<unknown>()): Set<State> {
  if (value instanceof Resource) return found.add(stateOf(value));
  if (typeof value !== "object" || value === null || seen.has(value) || ArrayBuffer.isView(value)) return found;
  if (value instanceof CopyNotice) return found; // Reading it would warn.
  seen.add(value);
  for (const member of value instanceof Map || value instanceof Set ? value.values() : Object.values(value)) statesIn(member, found, seen);
  return found;
}

/** Disposes the resources that `value` is or holds. @internal */
export function disposeAll(value: unknown): void {
  for (const { resource } of statesIn(value)) resource.dispose();
}

// Where the engine lacks the symbol, compilers look for this one when they translate `using`.
const disposeKey = () => (Symbol as { dispose?: symbol }).dispose ?? Symbol.for("Symbol.dispose");

/** Gives a class's instances the method that `using` calls. @internal */
export function makeDisposable<C>(target: { prototype: C }, dispose: (instance: C) => void): void {
  Object.defineProperty(target.prototype, disposeKey(), {
    value(this: C) {
      dispose(this);
    },
  });
}

makeDisposable(Resource, (resource) => {
  resource.dispose();
});

/** Adds the methods of {@link Results}, which neither Object.keys nor a spread sees. @internal */
export function results<Matrices extends object>(matrices: Matrices): Results<Matrices> {
  const members = Object.values(matrices);
  const method = {
    value() {
      disposeAll(members);
    },
    // A program may have put a dispose of its own here.
    writable: true,
  };
  return Object.defineProperties(matrices, { dispose: method, [disposeKey()]: method }) as Results<Matrices>;
}
