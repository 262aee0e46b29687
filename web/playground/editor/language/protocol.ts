// What the editor asks of the worker that knows the types.

/** A position in a program, as an offset in its text. */
export interface Place {
  code: string;
  position: number;
}

export interface Span {
  from: number;
  to: number;
}

/** A declaration, and its doc comment in Markdown. */
export interface Explanation {
  declaration: string;
  doc: string;
}

/** The names, keys or contents of a string that could stand between `from` and the position. */
export interface Completions {
  from: number;
  names: { name: string; secondary: boolean }[];
}

/** The call around a position. */
export interface Signature {
  /** The declaration, split around the parameter that is being typed. */
  parts: [before: string, parameter: string, after: string];
  /** The keys or the strings that the parameter takes, if it is an object of options or a choice. */
  choices: string[];
  /** Where the arguments start. */
  from: number;
}

export interface Questions {
  /** Unless `explicit`, the list comes unbidden, and is left out where it would be noise. */
  completions(place: Place, explicit: boolean): Completions | undefined;
  explainCompletion(place: Place, name: string): Explanation | undefined;
  explain(place: Place): (Explanation & Span) | undefined;
  signature(place: Place): Signature | undefined;
}

/** The worker says `"ready"` once, and then answers each request in turn. */
export interface Request<Kind extends keyof Questions = keyof Questions> {
  kind: Kind;
  args: Parameters<Questions[Kind]>;
}
