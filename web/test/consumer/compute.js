import { open } from "tilemat";

/** Multiplies and solves, and returns the results as text. */
export async function compute(options) {
  const tm = await open(options);
  const a = tm.matrix([[2, 1], [0, 4]]);
  const product = a.matMul(tm.matrix([[1], [2]]));
  const solution = await tm.linalg.solve(a, product);
  const { cols } = await tm.linalg.nullSpace(tm.zeros(1, 3)); // from the module that loads on first use
  const text = `${tm.device.backend}: ${await product.data()}; ${await solution.data()}; ${cols}`;
  tm.close();
  return text;
}
