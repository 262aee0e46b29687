// CommonJS has the same types as an ES module.
import { open, type Matrix } from "tilemat";

export async function identity(): Promise<Matrix<"float32">> {
  const tm = await open();
  // @ts-expect-error a size is a number
  tm.identity("2");
  return tm.identity(2);
}
