// Finds the brackets of a program that does not compile, and any string, template or comment
// that does not end. A parser would stop at the error, and the build with only Go has none.

/** What is wrong with a program, and on which line, counted from 1. */
export interface Fault {
  line: number;
  message: string;
}

export interface Bracket {
  character: string;
  line: number;
  /** Whether only brackets come before it on its line. */
  first: boolean;
  /** Whether no code comes after it on its line, but for `;` and `,`. */
  last: boolean;
  /** The line that starts its statement, which for the `{` after a long condition is an earlier one. */
  headLine: number;
}

export interface Layout {
  brackets: Bracket[];
  /** The indentation of each line that starts with code, by the line's number. */
  indents: (number | undefined)[];
  /** The lines that end in an operand, and so could be the last of a statement. */
  finished: Set<number>;
}

const patterns = {
  blank: /\s+|\/\/.*/y,
  comment: /\/\*[^]*?\*\//y,
  string: /"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'/y,
  regExp: /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y,
  templateText: /(?:[^`\\$]|\\[^]|\$(?!\{))*(?:`|\$\{)/y,
  other: /[\p{ID_Continue}$]+|\+\+|--|[^]/uy,
  /** What can follow a whole template on its line. */
  afterTemplate: /[ \t]*(?:[;,.:+)\]}]|\/[/*]|$)/my,
};

/** After these tokens an operand is due, so a slash starts a regular expression. */
const beforeOperand = /^(?:[-+*%&|^~!?:=<>,;([{}]|\$\{|return|typeof|case|in|of|else|await|yield|throw|void|)$/;

/** Returns the layout of a program, or the fault that keeps its code from being told from its text. */
export function scan(code: string): Layout | Fault {
  return new Scanner(code).run();
}

class Scanner {
  readonly #code: string;
  readonly #layout: Layout = { brackets: [], indents: [], finished: new Set() };
  /** The open parentheses, each with the token before it. */
  readonly #parentheses: { line: number; after: string }[] = [];
  /** The open braces. One that starts a substitution has the line of its template. */
  readonly #braces: { line: number; templateLine?: number }[] = [];
  #position = 0;
  #line = 1;
  #previous = "";
  #previousLine = 0;
  #headLine = 1;
  #onlyBrackets = true;

  constructor(code: string) {
    this.#code = code;
  }

  run(): Layout | Fault {
    while (this.#position < this.#code.length) {
      if (this.#take(patterns.blank) ?? this.#take(patterns.comment)) continue;
      if (this.#line > this.#previousLine) this.#startLine();
      const fault = this.#token();
      if (fault) return fault;
      this.#previousLine = this.#line;
    }
    return this.#layout;
  }

  #peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#position;
    return pattern.exec(this.#code)?.[0];
  }

  #take(pattern: RegExp): string | undefined {
    const text = this.#peek(pattern);
    this.#position += text?.length ?? 0;
    this.#line += text?.match(/\n/g)?.length ?? 0;
    return text;
  }

  #startLine(): void {
    const before = this.#code.slice(this.#code.lastIndexOf("\n", this.#position) + 1, this.#position);
    this.#layout.indents[this.#line] = before.replaceAll("\t", "    ").length;
    if (!beforeOperand.test(this.#previous)) this.#layout.finished.add(this.#previousLine);
    this.#headLine = this.#line;
    this.#onlyBrackets = true;
  }

  #token(): Fault | undefined {
    const [line, after] = [this.#line, this.#previous];
    const regExp = beforeOperand.test(after) && !this.#code.startsWith("/*", this.#position) ? this.#take(patterns.regExp) : undefined;
    const token = regExp ?? this.#take(patterns.string) ?? this.#take(patterns.other) ?? "";
    this.#previous = token;

    if (token === '"' || token === "'") return { line, message: `A string on this line lacks its opening or its closing ${token}` };
    if (token === "/" && this.#code[this.#position] === "*") return { line, message: "The comment that starts on this line has no closing */" };
    const latest = this.#layout.brackets.at(-1);
    if (latest?.line === line && token !== ";" && token !== ",") latest.last = false;
    const templateLine = token === "}" ? this.#braces.pop()?.templateLine : undefined;
    if (/^[()[\]{}]$/.test(token)) this.#addBracket(token);
    else this.#onlyBrackets = false;

    if (token === "`" || templateLine !== undefined) return this.#templateText(templateLine ?? line, after);
    if (token === "{") this.#braces.push({ line });
    if (token === "(") this.#parentheses.push({ line, after });
    if (token === ")") {
      const opening = this.#parentheses.pop();
      if (/^\s*\{/.test(this.#code.slice(this.#position, this.#position + 4))) this.#headLine = opening?.line ?? line;
      // A statement starts after a condition, as it does after a semicolon.
      if (/^(if|for|while)$/.test(opening?.after ?? "")) this.#previous = ";";
    }
    return undefined;
  }

  #addBracket(character: string): void {
    this.#layout.brackets.push({ character, line: this.#line, first: this.#onlyBrackets, last: true, headLine: this.#headLine });
  }

  /** Reads on to the end of a template, or to its next substitution. */
  #templateText(templateLine: number, after: string): Fault | undefined {
    const line = this.#line;
    const text = this.#take(patterns.templateText);
    if (text?.endsWith("${")) {
      this.#braces.push({ line: this.#line, templateLine });
      this.#addBracket("{");
      this.#previous = "${";
      return undefined;
    }
    this.#previous = "`";
    // A template that lacks its end runs on to the backtick that was meant to start the next one.
    const ranOn = this.#line > line && (this.#peek(patterns.afterTemplate) === undefined || /[(=] *`$/.test(text ?? ""));
    if (text !== undefined && !ranOn) return undefined;
    const substitution = this.#braces.findLast((brace) => brace.templateLine !== undefined);
    if (substitution && templateLine === line && !beforeOperand.test(after)) return { line: substitution.line, message: "A ${ on this line has no closing }" };
    return { line: templateLine, message: "A template on this line lacks its opening or its closing `" };
  }
}
