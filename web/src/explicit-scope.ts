import { Constructors } from "./constructors.js";
import { makePrintable } from "./display.js";
import { TilematError, badArgument } from "./errors.js";
import { Owner, giveTo } from "./ownership.js";
import { makeDisposable } from "./resource.js";
import type { Session } from "./session.js";

/**
 * A scope that lasts until it is closed, across any number of awaits. It owns the matrices that its
 * constructors make, those that {@link Matrix.in} gives it, and all that is made from these, by solvers
 * too. A result of matrices from several scopes belongs to the one made last. As ownership follows
 * the matrices, tasks that run at the same time may each have a scope.
 */
export class ExplicitScope extends Constructors {
  /** A function, for the reason that Resource gives. @internal */
  readonly owner: () => Owner;

  /** @internal */
  constructor(session: Session, parent?: Owner) {
    super(session);
    const owner = new Owner(parent);
    this.owner = () => owner;
  }

  /** Returns what `make` makes, as the scope's. @internal */
  override place<R>(operation: string, make: () => R): R {
    const owner = this.owner();
    if (owner.closed) throw new TilematError("freed", `${operation}: the scope is closed`);
    return giveTo(owner, make());
  }

  /** Takes over a matrix, sparse matrix or factorization, or all those within an array or object, and returns its argument. */
  own<R extends object>(resources: R): R {
    return this.place("own", () => checkResources("own", resources));
  }

  /**
   * Lets what the scope owns outlive it: a matrix, or all those within an array or object. They pass to the
   * scope that made this one, if any. It returns its argument.
   */
  keep<R extends object>(resources: R): R {
    this.place("keep", () => {
      this.owner().keep(checkResources("keep", resources));
    });
    return resources;
  }

  /** Returns an empty scope that hands what it keeps to this one. */
  newScope(): ExplicitScope {
    return new ExplicitScope(this.session, this.owner());
  }

  /** Disposes all that the scope owns, and any result that reaches it later. Closing twice does nothing. */
  close(): void {
    this.owner().close();
  }

  /** The same as {@link close}, for `using`. */
  declare [Symbol.dispose]: () => void;

  /** @internal */
  override toString(): string {
    const { closed, owned } = this.owner();
    return closed ? "closed scope" : `scope of ${owned.size} matrices`;
  }
}

makeDisposable(ExplicitScope, (scope) => {
  scope.close();
});
makePrintable(ExplicitScope, "ExplicitScope");

/** Returns the second handle that `make` makes, as the scope's. @internal */
export function placeIn<R>(scope: unknown, make: () => R): R {
  if (!(scope instanceof ExplicitScope)) throw badArgument("in", "what tm.newScope() returns", scope);
  return scope.place("in", make);
}

function checkResources<R>(operation: string, resources: R): R {
  if (typeof resources !== "object" || !resources || "then" in resources) throw badArgument(operation, "a matrix, or several in an array or object", resources);
  return resources;
}
