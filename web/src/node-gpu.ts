import { TilematError, messageOf } from "./errors.js";
import { besideLibrary } from "./load.js";
import { builtin, findInstalled, requireFile } from "./node.js";

/** Dawn must outlive its devices, and crashes if it is collected first. */
let dawn: unknown;

/** Returns the `webgpu` package's stand-in for navigator.gpu, or undefined where none is needed or could be had. @internal */
export function nodeGPU(): unknown {
  if ((globalThis as { navigator?: { gpu?: unknown } }).navigator?.gpu || !builtin("module")) return undefined;
  return (dawn ??= loadDawn());
}

function loadDawn(): unknown {
  const path = findInstalled("webgpu", besideLibrary());
  if (!path) {
    throw new TilematError("unavailable", 'open: in Node, WebGPU comes from the package webgpu: run "npm install webgpu", or pass the option gpu');
  }
  try {
    return (requireFile(path) as { create(flags: string[]): unknown }).create([]);
  } catch (cause) {
    const cure =
      (cause as { code?: unknown }).code === "ERR_REQUIRE_ESM"
        ? 'this Node needs import { create } from "webgpu" and open({ gpu: create([]) })'
        : 'install it again on this machine, or use { device: "cpu" }';
    throw new TilematError("unavailable", `open: cannot load the package webgpu: ${messageOf(cause)}; ${cure}`, { cause });
  }
}
