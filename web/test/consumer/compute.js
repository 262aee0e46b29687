import { open } from "tilemat";

/** Multiplies, solves and writes, which takes all three wasm files, and returns the results as text. */
export async function compute(options) {
  const tm = await open(options);
  const { matrix: a } = await tm.io.read(new Blob(["2,1\n0,4\n"]), { type: "float32" });
  const product = a.matMul(tm.matrix([[1], [2]]));
  const solution = await tm.linalg.solve(a, product);
  const { cols } = await tm.linalg.nullSpace(tm.zeros(1, 3));
  const written = String.fromCharCode(...(await tm.io.write(solution, "csv"))).trim().split("\n");
  const text = `${tm.device.backend}: ${await product.data()}; ${written}; ${cols}`;
  tm.close();
  return text;
}
