// Is compiled by types.test.js, and never run.
/// <reference types="@webgpu/types" />
import type { DataOf, ElementType, LogDet, LUFactorization, Matrix, SolverType, SparseMatrix, Tilemat } from "../dist/index.js";

declare const tm: Tilemat;
declare const plain: Matrix;
declare const single: Matrix<"float32">;
declare const double: Matrix<"float64">;
declare const ints: Matrix<"int32">;
declare const sparse: SparseMatrix<"float32">;
declare const queue: GPUQueue;
declare const buffer: GPUBuffer;
declare function is<T>(value: T): void;

// What a read returns goes wherever bytes go.
for (const data of [await plain.data(), await single.data(), await ints.data(), (await sparse.triplets()).i, (await sparse.triplets()).values]) {
  new Blob([data, data.subarray(1)]);
  await fetch("/", { method: "POST", body: data });
  queue.writeBuffer(buffer, 0, data);
}
single.setData(new Float32Array(new SharedArrayBuffer(4)));

// A plain Matrix goes everywhere, and gives a plain Matrix.
(await tm.linalg.solve(plain, plain)).sub(plain);
(await tm.linalg.solve(plain, single)).sub(plain);
is<Matrix<"float32">>(await tm.linalg.solve(single, plain));
(await tm.linalg.svd(plain)).u.matMul(plain);
(await (await tm.linalg.lu(plain)).solve(plain)).sub(plain);
await (await tm.linalg.cholesky(plain)).update(plain);
is<number>(await tm.linalg.rank(plain));
is<Matrix>((await tm.linalg.eig(plain)).values);
(await tm.linalg.solveSylvester(plain, plain, plain)).sub(plain);
is<Matrix>(tm.fft.irfft(tm.fft.rfft(plain, "perRow"), 2, "perRow"));
(await tm.sparse.fromDense(plain)).matMul(plain).sub(plain);
(await tm.sparse.cg(sparse, plain, { guess: plain })).sub(plain);
(await tm.sparse.gmres((x) => plain.matMul(x), plain, { preconditioner: plain })).sub(plain);
await tm.sparse.eigsh(plain, 1);
tm.blas.axpy(2, plain, single);
tm.blas.dot(plain, plain).add(plain);
tm.blas.csscal(2, plain);

// A type that is known is still checked, and still followed.
// @ts-expect-error a solver takes no integers
await tm.linalg.inverse(ints);
// @ts-expect-error nor does one that loads on first use
await tm.linalg.eig(ints);
// @ts-expect-error nor the BLAS
tm.blas.scal(2, ints);
// @ts-expect-error nor a transform
tm.fft.fft2(ints);
// @ts-expect-error types do not mix
await tm.linalg.solve(single, double);
// @ts-expect-error nor do they in a sparse solver
await tm.sparse.cg(sparse, double);
is<Matrix<"complex128">>(tm.fft.fft2(double));
is<Matrix<"float32">>(await tm.sparse.cg((x) => single.matMul(x), single));
is<Matrix<"float32">>(await tm.sparse.lsmr(tm.sparse.function(1, 1, (x) => single.matMul(x)), single));
is<Matrix<"float32">>((await tm.sparse.eigsh(tm.sparse.function(1, 1, (x) => single.matMul(x)), 1)).values);
is<SparseMatrix<"float64">>(await tm.sparse.fromDense(double));
is<number>((await tm.linalg.logDet(double)).sign);

export async function generic<T extends SolverType, U extends ElementType>(a: Matrix<T>, m: Matrix<U>): Promise<Matrix<T>> {
  const data = await m.data();
  is<DataOf<U>>(data);
  m.setData(data);
  await m.readInto(data);
  is<Matrix<U>>(tm.fromData(1, 1, data, { type: m.type }));
  is<LogDet<T>>(await tm.linalg.logDet(a));
  const lu = await tm.linalg.lu(a);
  is<LUFactorization<T>>(lu);
  const x = await lu.solve(a);
  is<Matrix<T>>((await lu.factors()).l.matMul(a));
  is<Matrix<T>>(await tm.sparse.cg(a, a, { guess: x }));
  is<SparseMatrix<T>>(await tm.sparse.fromDense(a));
  const { u } = await tm.linalg.svd(x);
  return u;
}

// Inputs.
is<Matrix<"float32">>(tm.matrix([1, 2]));
is<Matrix<"float64">>(tm.matrix(new Float64Array(1)));
is<Matrix<"complex64">>(tm.matrix([{ re: 0, im: 1 }], { type: "complex64" }));
is<Matrix<"int32">>(tm.fromData(1, 1, new Uint8Array(1)));
is<Matrix<"float64">>(tm.fromData(1, 1, new BigInt64Array(1)));
is<Matrix<"float64">>(tm.fromData(1, 1, new Float32Array(1), { type: "float64" }));
is<Matrix<"float32">>(tm.fromData(1, 1, [1]));
is<Matrix<"float32">>(tm.randomNormal(1, 1));
is<Matrix<"float64">>(tm.randomUniform(1, 1, { type: "float64", seed: 1 }));
is<boolean[]>([await single.allClose(single), await single.allClose(single, { atol: 1 })]);
single.setData([1]);
is<Matrix<"float32">>(tm.matrix([new BigInt64Array(1)]));
is<Parameters<Tilemat["matrix"]>[0]>([[1]]);
is<Parameters<Tilemat["randomNormal"]>>([1, 1, 7]);
is<Parameters<Matrix["allClose"]>>([single, 0, 0]);
is<Matrix<"float32">[]>([tm.matrix(JSON.parse("[[1]]")), tm.fromData(1, 1, JSON.parse("[1]"))]);
// @ts-expect-error a real matrix takes no complex elements
tm.matrix([{ re: 0, im: 1 }]);

// Scopes and results.
using scope = tm.newScope();
using parts = await tm.linalg.svd(single.in(scope));
using best = scope.zeros(1, 1).topK(1);
using factors = await (await tm.linalg.qr(single)).factors();
is<Matrix<"float32">[]>([scope.keep(parts).u, best.values, factors.q]);
for (const part of [...Object.values(parts), ...Object.values({ ...parts })]) part.dispose();
export const exported = [await tm.linalg.eigh(single), await single.data(), tm.newScope()];
