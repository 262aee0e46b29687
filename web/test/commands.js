// Runs other programs for the tests.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

/** The root of the Go module. */
export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Returns what a program prints. It rejects if the program fails, or does not end. */
export async function run(program, args, { cwd = root, env } = {}) {
  try {
    const { stdout } = await promisify(execFile)(program, args, { cwd, env: { ...process.env, ...env }, timeout: 240_000 });
    return stdout.trim();
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}
