// Stands in for ../devices.js in the browser.
import { open } from "../../dist/index.js";
import { describe, test } from "./runner.js";

export const longRuns = false;

export function eachDevice(name, define) {
  for (const backend of new URLSearchParams(location.search).getAll("device")) {
    describe(`${name} on ${backend}`, () => {
      const context = { backend, gpu: navigator.gpu, open: (options) => open({ device: backend, ...options }) };
      test("opens", async () => (context.tm = await context.open()));
      define(context);
      test("closes", () => context.tm.close());
    });
  }
}
