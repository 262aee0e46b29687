/// <reference lib="esnext.disposable" preserve="true" />
import type { Session } from "./session.js";

/** Something that holds device memory until it is disposed. */
export abstract class Resource {
  /** The device that it was made on. @internal */
  readonly session: Session;
  /** Its index in Go's table of handles, or 0 once disposed. @internal */
  handle: number;
  /** Whether the garbage collector is watching it, as no scope does. @internal */
  watched = false;

  /** @internal */
  constructor(session: Session, handle: number) {
    this.session = session;
    this.handle = handle;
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
    this.session.release(this);
  }

  /** The same as {@link dispose}, for `using`. */
  declare [Symbol.dispose]: () => void;
}

/** Gives a class's instances the method that `using` calls. @internal */
export function makeDisposable<C>(target: { prototype: C }, dispose: (instance: C) => void): void {
  // Where the engine lacks the symbol, compilers look for this one when they translate `using`.
  const key = (Symbol as { dispose?: symbol }).dispose ?? Symbol.for("Symbol.dispose");
  Object.defineProperty(target.prototype, key, {
    value(this: C) {
      dispose(this);
    },
  });
}

makeDisposable(Resource, (resource) => {
  resource.dispose();
});
