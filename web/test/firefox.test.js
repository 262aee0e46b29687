// Firefox has a WebGPU of its own, in which every read takes 100 ms.
import assert from "node:assert/strict";
import { test } from "node:test";
import { backends } from "./devices.js";
import { runInFirefox, skipWithoutFirefox } from "./firefox.js";

/** A software GPU compiles some hundred kernels, perhaps beside other tests. */
const timeout = 900_000;

/** Runs in the page. It returns relative errors in units of n·ε, measured on the CPU in float64. */
async function solveAndCheck(n) {
  const { open } = await import("/site/tilemat/index.js");
  const [tm, cpu] = [await open({ device: "webgpu" }), await open({ device: "cpu" })];
  const exact = async (m) => cpu.fromData(m.rows, m.cols, Float64Array.from(await m.data()));
  const size = (m) => m.abs().max().item();
  let reads = 0;
  const { mapAsync } = GPUBuffer.prototype;
  GPUBuffer.prototype.mapAsync = function (...args) {
    reads++;
    return mapAsync.apply(this, args);
  };

  const errors = {};
  for (const [type, epsilon] of [["float32", 2 ** -23], ["float64", 2 ** -52]]) {
    const [a, b] = [tm.randomUniform(n, n, 1, { type }), tm.randomUniform(n, 2, 2, { type })];
    const [A, X, B] = await Promise.all([a, await tm.linalg.solve(a, b), b].map(exact));
    errors[`solve in ${type}`] = (await size(A.matMul(X).sub(B))) / (await size(X)) / (n * epsilon);
  }
  const a = tm.randomUniform(n, n, 3);
  reads = 0;
  const { u, s, v } = await tm.linalg.svd(a);
  const readsInSVD = reads;
  const [A, U, S, V] = await Promise.all([a, u, s, v].map(exact));
  errors.svd = (await size(U.mulElem(S.t()).matMul(V.t()).sub(A))) / (await size(S)) / (n * 2 ** -23);
  return { errors, readsInSVD, check: await tm.check() };
}

const skip = skipWithoutFirefox || (!backends.includes("webgpu") && "webgpu is not among the devices to test");

test("Firefox's WebGPU solves in few reads, and passes the device check", { skip, timeout }, async (t) => {
  const { errors, readsInSVD, check } = await runInFirefox(t, solveAndCheck, 200, { webgpu: true });
  t.diagnostic(`${readsInSVD} reads in the SVD`);
  for (const [name, error] of Object.entries(errors)) assert.ok(error !== null && error < 30, `${name} is off by ${error} n·ε`);
  assert.ok(readsInSVD <= 30, `the SVD took ${readsInSVD} reads`);
  assert.ok(check.passed, check.report);
  assert.match(check.report, /^device: +webgpu.*^host: .*Firefox.*^All \d+ checks passed/ms);
});
