// Explains a syntax error that comes from a bracket or a quote. An engine notices a missing
// bracket only far below it, so the indentation has to tell which one is most likely meant.
import { scan, type Bracket, type Fault, type Layout } from "./scan.js";

const kinds = [["{", "}"], ["(", ")"], ["[", "]"]] as const;
const partners = new Map<string, string>(kinds.flatMap(([open, close]) => [[open, close], [close, open]]));
const opens = ({ character }: Bracket) => "{([".includes(character);

/**
 * Returns the likeliest fault in the brackets and quotes of a program, if they do not pair up.
 * `noticedOn` is the line of the engine's complaint.
 */
export function bracketFault(code: string, noticedOn: number): Fault | undefined {
  const layout = scan(code);
  if ("message" in layout) return layout;
  const misfit = misfitIn(layout);
  // For each kind that does not pair up, the brackets that are equally likely to be the odd one.
  const suspects = kinds.map(([open, close]) => {
    const brackets = layout.brackets.filter(({ character }) => character === open || character === close);
    // Read backwards, a closing bracket too many is an opening one that is never closed.
    const stray = likeliestUnpaired(brackets.toReversed(), close, (a, b) => misfit(b, a));
    return stray.length > 0 ? stray : likeliestUnpaired(brackets, open, misfit);
  });
  const odd = suspects.flatMap(([first]) => first ?? []);

  const clash = firstClash(layout.brackets);
  if (clash && (odd.length === 0 || (odd.some(opens) && !odd.every(opens)))) {
    const [open, close] = clash;
    const message = `The ${open.character} on line ${open.line} needs a ${partnerOf(open)}, but this line has a ${close.character} in its place`;
    return { line: close.line, message };
  }
  const bracket = layout.brackets.find((candidate) => odd.includes(candidate));
  if (!bracket) return undefined;
  const fault = missingOpening(bracket, layout) ?? unpaired(bracket, suspects.find(([first]) => first === bracket)?.at(-1));
  // What the engine trips over comes first, and is often what is left where an opening bracket is missing.
  return noticedOn > 0 && noticedOn < fault.line ? undefined : fault;
}

function partnerOf({ character }: Bracket): string {
  return partners.get(character) ?? "";
}

/** Returns the first closing bracket that meets an opening one of another kind. */
function firstClash(brackets: Bracket[]): [open: Bracket, close: Bracket] | undefined {
  const stack: Bracket[] = [];
  for (const bracket of brackets) {
    if (opens(bracket)) {
      stack.push(bracket);
      continue;
    }
    const open = stack.pop();
    if (open && partnerOf(open) !== bracket.character) return [open, bracket];
  }
  return undefined;
}

/**
 * Scores how unlikely it is that two brackets were meant as a pair. A tidy pair scores 0. What
 * no style of writing allows costs the most, and what is merely unusual only settles ties.
 */
type Misfit = (open: Bracket, close: Bracket) => number;

function misfitIn({ brackets, indents, finished }: Layout): Misfit {
  // For each bracket, how deep it lies in the other two kinds.
  const depths = new Map<Bracket, string>();
  const counts = kinds.map(() => 0);
  for (const bracket of brackets) {
    const kind = kinds.findIndex((pair) => pair.some((character) => character === bracket.character));
    counts[kind] = (counts[kind] ?? 0) + (opens(bracket) ? 1 : -1);
    depths.set(bracket, counts.with(kind, 0).join());
  }
  // For each line, the next one with code, and the next that is indented no deeper.
  const [next, dedent] = [new Map<number, number>(), new Map<number, number>()];
  const pending: number[] = [];
  indents.forEach((indent = 0, line) => {
    next.set(pending.at(-1) ?? 0, line);
    while ((indents[pending.at(-1) ?? 0] ?? -1) >= indent) dedent.set(pending.pop() ?? 0, line);
    pending.push(line);
  });
  const closingLines = new Set(brackets.filter((bracket) => bracket.first && !opens(bracket)).map(({ line }) => line));

  return (open, close) => {
    const indent = indents[open.headLine] ?? 0;
    let score = depths.get(open) === depths.get(close) ? 0 : 4; // other brackets between them do not pair up
    const blockGoesOn = close.last && (indents[next.get(close.line) ?? 0] ?? 0) > indent;
    if (blockGoesOn && (close.character === "}" || open.line < close.line)) score += 2;
    if (open.line === close.line) return score;

    const end = dedent.get(open.headLine) ?? Infinity;
    const blockEndsSooner = end > open.line && (closingLines.has(close.line) ? end < close.line : end <= close.line);
    if (blockEndsSooner) score += 5;
    if (closingLines.has(close.line) && indents[close.line] !== indent) score += 3;
    if (open.last && !close.first) score += 1;
    if (finished.has(open.line)) score += 1;
    return score;
  };
}

/**
 * If a `start` among brackets of one kind has no partner, returns those whose removal leaves
 * the tidiest pairs. Removing one that has a partner hands that to the bracket around it, whose
 * own goes to the next, and so on out to the one that had none; so each score builds on the outer one's.
 */
function likeliestUnpaired(brackets: Bracket[], start: string, misfit: Misfit): Bracket[] {
  const pairs: { start: Bracket; end?: Bracket; outer?: Bracket }[] = [];
  const stack: typeof pairs = [];
  for (const bracket of brackets) {
    if (bracket.character === start) {
      const pair = { start: bracket, outer: stack.at(-1)?.start };
      pairs.push(pair);
      stack.push(pair);
    } else {
      const pair = stack.pop();
      if (pair) pair.end = bracket;
    }
  }
  const scores = new Map<Bracket, number>();
  let lowest = 0;
  for (const { start, end, outer } of pairs) {
    const outerScore = outer && scores.get(outer);
    if (!end) scores.set(start, 0);
    else if (outer && outerScore !== undefined) scores.set(start, outerScore + misfit(outer, end) - misfit(start, end));
    lowest = Math.min(lowest, scores.get(start) ?? 0);
  }
  return brackets.filter((bracket) => scores.get(bracket) === lowest);
}

/** Blames a bracket, and admits to doubt if those up to `other` are as likely. */
function unpaired(bracket: Bracket, other = bracket): Fault {
  const { character, line } = bracket;
  const place = other.line === line ? "this line" : `lines ${Math.min(line, other.line)} to ${Math.max(line, other.line)}`;
  return { line, message: `A ${character} on ${place} has no ${opens(bracket) ? "closing" : "opening"} ${partnerOf(bracket)}` };
}

/** Blames the head of the indented block that an unpaired bracket ends, if that head opens nothing for it. */
function missingOpening(close: Bracket, { brackets, indents }: Layout): Fault | undefined {
  const [line, partner] = [close.line, partnerOf(close)];
  if (opens(close) || !close.first) return undefined;
  const above = indents.slice(0, line);
  const head = above.findLastIndex((indent) => indent !== undefined && indent <= (indents[line] ?? 0));
  const hasBody = head < above.findLastIndex((indent) => indent !== undefined);
  if (above[head] !== indents[line] || !hasBody) return undefined;

  let depth = 0;
  for (const { character } of brackets.filter((bracket) => bracket.line === head)) {
    if (character === partner) depth++;
    if (character === close.character && depth > 0) depth--;
  }
  return depth > 0 ? undefined : { line: head, message: `This line seems to lack a ${partner} for the ${close.character} on line ${line}` };
}
