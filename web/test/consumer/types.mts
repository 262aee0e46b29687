// Must compile against the package's declarations alone, with no @webgpu/types.
import { open, TilematError, version, type Complex, type Matrix, type SparseMatrix } from "tilemat";

using tm = await open({ device: "cpu" });
using a = tm.matrix([[1, 2], [3, 4]]);
const wide: Matrix<"float64"> = tm.fromData(1, 1, new Float64Array(1));

export const singles: Float32Array = await a.matMul(a.t()).add(1).data();
export const indices: Int32Array = await a.argMax("perRow").data();
export const z: Complex = await wide.complex(wide).item();
export const rows: number[][] = await tm.scope(() => a.convert("int32")).toArray();
export const solution: Matrix<"float32"> = await tm.linalg.solve(a, a);
export const poles: Matrix<"complex128"> = (await tm.linalg.eig(wide)).values;
export const sparse: SparseMatrix<"float32"> = tm.sparse.fromTriplets(2, 2, [0], [0], [1]);
export const precise: SparseMatrix<"float64"> = tm.sparse.fromCSR(1, 1, [0, 1], [0], new Float64Array(1));
export const phases: SparseMatrix<"complex64"> = tm.sparse.diagonals(1, 1, [0], [[{ re: 0, im: 1 }]], { type: "complex64" });
export const steps: number = (await tm.sparse.cg(sparse, a, { preconditioner: (r) => r.scale(2) })).steps;
export const iterate: Matrix<"float64"> = await tm.sparse.gmres((x) => precise.matMul(x), wide);
export const modes: Matrix<"float64"> = (await tm.sparse.eigsh(precise, 1)).vectors;
export const tones: Matrix<"float32"> = (await tm.sparse.eigsh(tm.sparse.function(2, 2, (x) => a.matMul(x)), 1)).values;
export const release: string = version;
export const any: Matrix[] = [a, wide];
export const isShape = (error: unknown) => error instanceof TilematError && error.code === "shape";

// @ts-expect-error types do not mix
a.add(wide);
// @ts-expect-error nor do they in a solver
await tm.sparse.cg(precise, a);
// @ts-expect-error a real matrix takes no complex scalar
a.scale({ re: 0, im: 1 });
// @ts-expect-error an axis is named
a.sum(0);
// @ts-expect-error float64 is not read into a Float32Array
await wide.readInto(new Float32Array(1));
// @ts-expect-error the internals are not declared
export const hidden = a.session;
