// Reports mistakes that cannot be errors, as released programs that make them must keep running.

/** The warnings that have been written. The playground clears it between runs. @internal */
export const warned = new Set<string>();

/** Data that is passed in place of options must not flood the console. */
const maxWarnings = 200;

/** Writes a warning to the console, unless it has been written before. @internal */
export function warnOnce(message: string): void {
  if (warned.has(message) || warned.size >= maxWarnings) return;
  warned.add(message);
  console.warn(`tilemat: ${message}`);
}
