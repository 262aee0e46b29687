// Decides which explicit scope owns a resource, by the rules of Go's Scope.
import { Resource, stateOf, statesIn, type State } from "./resource.js";
import { nextSerial } from "./scope.js";

/** What an explicit scope owns. @internal */
export class Owner {
  readonly serial = nextSerial();
  readonly owned = new Set<State>();
  /** Takes what this one keeps. */
  readonly parent: Owner | undefined;
  closed = false;

  constructor(parent: Owner | undefined) {
    this.parent = parent;
  }

  keep(value: unknown): void {
    let heir = this.parent;
    while (heir?.closed) heir = heir.parent;
    for (const state of statesIn(value)) if (state.scope === this) transfer(state, heir);
  }

  close(): void {
    this.closed = true;
    for (const { resource } of this.owned) resource.dispose();
  }
}

/** Gives a resource to an owner, or to none. One that has closed disposes it. */
function transfer(state: State, owner: Owner | undefined): void {
  if (state.handle === 0) return;
  state.scope?.owned.delete(state);
  state.scope = owner;
  if (owner?.closed) state.resource.dispose();
  else owner?.owned.add(state);
}

/** Gives the resources that `value` is or holds to an owner, if there is one. @internal */
export function giveTo<V>(owner: Owner | undefined, value: V): V {
  if (!owner) return value;
  if (value instanceof Resource) transfer(stateOf(value), owner);
  else for (const state of statesIn(value)) transfer(state, owner);
  return value;
}

/** Returns the owner of what is made from these arguments: the youngest of theirs. @internal */
export function ownerOf(args: readonly unknown[]): Owner | undefined {
  let youngest: Owner | undefined;
  for (const arg of args) {
    let owner: Owner | undefined;
    if (arg instanceof Resource) owner = stateOf(arg).scope;
    else if (Array.isArray(arg) && arg[0] instanceof Resource) owner = ownerOf(arg);
    if (owner && owner.serial > (youngest?.serial ?? 0)) youngest = owner;
  }
  return youngest;
}
