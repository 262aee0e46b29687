// Import maps do not reach workers.
import { open } from "./node_modules/tilemat/index.js";

async function solveOnTheGPU() {
  const tm = await open({ device: "webgpu" });
  const a = tm.matrix([[2, 1], [0, 4]]);
  const product = a.matMul(tm.matrix([[1], [2]]));
  const [solution, { cols }] = [await tm.linalg.solve(a, product), await tm.linalg.nullSpace(tm.zeros(1, 3))];
  return `${tm.device.backend}: ${await product.data()}; ${await solution.data()}; ${cols}`;
}

solveOnTheGPU().catch(String).then(postMessage);
