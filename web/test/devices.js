// Opens the devices that the tests run on, in Node.
import { after, before, describe } from "node:test";
import { open } from "../dist/index.js";
import { dawn } from "./dawn.js";

/** The back ends that $TILEMAT_TEST_DEVICES asks for; by default, both. */
export const backends = ["cpu", "webgpu"].filter((name) =>
  (process.env.TILEMAT_TEST_DEVICES || name).split(",").some((asked) => asked.split(":")[0] === name),
);

/** Whether a back end or a tool that is missing fails the tests, rather than being named and skipped. */
export const required = Boolean(process.env.CI || process.env.TILEMAT_TEST_DEVICES);

/** Whether $TILEMAT_TEST_FULL asks for the runs that suit only a real GPU. */
export const longRuns = Boolean(process.env.TILEMAT_TEST_FULL);

/** Returns the options of a test whose many kernels take a software GPU too long to compile. */
export function manyKernels(backend) {
  return { skip: backend !== "cpu" && !longRuns && "it compiles many kernels: set TILEMAT_TEST_FULL=1" };
}

let gpu;
const unreachable = backends.includes("webgpu") && (await dawn().then((found) => void (gpu = found), String));

/** Opens a back end by name. */
export function openDevice(device, options) {
  return open({ device, gpu, ...options });
}

/**
 * Defines a suite for each back end. When its tests run, `context.tm` is an open
 * device, and `context.open(options)` opens another of the same back end.
 */
export function eachDevice(name, define) {
  for (const backend of backends) {
    const missing = backend === "webgpu" && unreachable;
    const skip = missing && !required && `webgpu is out of reach (${missing}): run \`make deps\``;
    describe(`${name} on ${backend}`, { skip }, () => {
      const context = { backend, gpu, open: (options) => openDevice(backend, options) };
      before(async () => (context.tm = await context.open()));
      after(() => context.tm?.close());
      define(context);
    });
  }
}
