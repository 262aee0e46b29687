// Code that compiled against release 0.1.0, and leans on what TypeScript infers.
// Is compiled by types.test.js, and never run.
import type { Linalg, Matrix, SolverType, Tilemat } from "../dist/index.js";

declare const tm: Tilemat;
declare const plain: Matrix;
declare const single: Matrix<"float32">;
declare const double: Matrix<"float64">;
declare function is<T>(value: T): void;
declare function smooth(values: Float32Array): Float32Array;

// A variable that a read has filled takes any array of its kind later.
let data = await single.data();
data = smooth(data);
data = data.map(Math.abs).subarray(1);
(await plain.data()).forEach((value) => is<number>(value));
is<number[]>([...(await plain.data()).slice(1), ...Array.from(data)]);
const frames = [await double.data()];
frames.push(new Float64Array(new SharedArrayBuffer(8)));

// A decomposition is a record of matrices.
const lu = await tm.linalg.lu(single);
const qr = await tm.linalg.qr(single);
const svd = await tm.linalg.svd(single);
is<Record<string, Matrix>[]>([svd, await tm.linalg.eigh(single), await lu.factors(), await qr.factors()]);
for (const [name, part] of Object.entries(svd)) is<[string, number]>([name, part.rows]);
for (const name of Object.keys(svd) as (keyof typeof svd)[]) svd[name].dispose();
const { u, ...rest } = svd;
is<Record<string, Matrix>>({ u, ...rest });

// Types that are taken from the methods hold the matrices alone.
declare const part: Matrix<SolverType>;
is<Awaited<ReturnType<Linalg["svd"]>>>({ u: part, s: part, v: part });
is<Awaited<ReturnType<Matrix["data"]>>>(smooth(data));
