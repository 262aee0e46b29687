// Finds the option that was meant by a name that is not one.

/** What NumPy, SciPy, pandas, PyTorch and TensorFlow.js call our options, in the form that `plain` gives. */
const foreignNames: Record<string, string> = {
  type: "dtype datatype precision",
  device: "backend",
  signal: "abortsignal",
  onProgress: "progress callback",
  skipNaN: "skipna ignorenan omitnan nanpolicy",
  ddof: "correction unbiased",
  descending: "reverse ascending order",
  smallest: "largest which",
  right: "side",
  value: "constantvalue constantvalues fill",
  precision: "digits decimals",
  seed: "randomstate rng",
  tolerance: "tol rtol atol rcond cond eps",
  triangle: "uplo lower upper",
  indexRange: "subsetbyindex",
  fullMatrices: "full mode",
  orthonormal: "norm",
  maxSteps: "maxiter maxiters maxiterations iterations",
  guess: "x0 v0",
  preconditioner: "m",
  delimiter: "sep separator",
  skip: "skiprows skipheader",
  columns: "usecols",
  oneHot: "dummies getdummies categorical",
  rowNamesHeader: "indexlabel",
  missing: "navalues missingvalues",
  rowNames: "index indexcol",
  header: "hasheader names",
};

const plain = (name: string) => name.toLowerCase().replace(/[_-]/g, "");

/** Returns the one of `names` that `wrong` most likely stands for, if any. @internal */
export function intendedName(wrong: string, names: readonly string[]): string | undefined {
  const word = plain(wrong);
  const within = (edits: number) => names.find((name) => isWithin(edits, word, plain(name)));
  return (
    within(0) ??
    names.find((name) => foreignNames[name]?.split(" ").includes(word)) ??
    within(1) ??
    names.find((name) => word.length > 2 && plain(name).startsWith(word)) ??
    (word.length > 4 ? within(2) : undefined)
  );
}

/** Reports whether so many insertions, deletions, replacements and swaps of letters turn a into b. */
function isWithin(edits: number, a: string, b: string): boolean {
  const skipping = (left: number, ofA: number, ofB: number) => isWithin(left, a.slice(ofA), b.slice(ofB));
  if (edits === 0 || a === b) return a === b;
  if (a[0] === b[0]) return skipping(edits, 1, 1);
  const swapped = a[0] === b[1] && a[1] === b[0];
  return skipping(edits - 1, 1, 0) || skipping(edits - 1, 0, 1) || skipping(edits - 1, 1, 1) || (swapped && skipping(edits - 1, 2, 2));
}
