// Fails if an operation exists in Go and not in JavaScript.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as library from "../dist/index.js";
import { run } from "./commands.js";

const tm = await library.open({ device: "cpu" });
after(() => tm.close());
const matrix = tm.identity(2);

/** Go's names that JavaScript spells otherwise. */
const renamed = {
  FromRows: "matrix",
  FromSlice: "fromData",
  ToRows: "toArray",
  Free: "dispose",
  String: "toString",
  Info: "device",
};

/** What JavaScript has no use for, and why. */
const absent = {
  "Matrix.Err": "errors are thrown, not carried",
  "Matrix.Format": "it serves Go's package fmt",
  "Device.PassedOver": "it is tm.device.passedOver",
  "Profile.Total": "the profile is plain data",
  "Profile.String": "console.table prints the profile",
  "BatchError.Error": "a TilematError has a message, and lists the members",
  "BatchError.Is": "a TilematError has a code",
};

const camelCase = (name) => name.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (initials) => initials.toLowerCase());

/**
 * Lists a package's functions and methods that none of `owners` has. That maps
 * each receiver, and "" for functions, to the objects that may stand for it.
 */
async function missingFrom(pkg, owners) {
  const declared = [...(await run("go", ["doc", "-all", pkg])).matchAll(/^func (?:\(\w+ \*?(\w+).*?\) )?(\w+)(.*)/gm)];
  assert.ok(declared.length > 10, `go doc lists only ${declared.length} functions in ${pkg}`);
  return declared
    .filter(([, receiver = "", name, signature]) => {
      // Options are properties in JavaScript, and halves are numbers.
      if (/Option \{?$|Option$/.test(signature) || /Float16/.test(receiver + name) || absent[`${receiver}.${name}`]) return false;
      const names = [renamed[name], camelCase(name), name[0].toLowerCase() + name.slice(1)];
      return !owners[receiver]?.some((owner) => names.some((spelling) => spelling && spelling in owner));
    })
    .map(([, receiver, name]) => (receiver ? `${receiver}.${name}` : name));
}

test("package tilemat", async () => {
  const scope = tm.newScope();
  assert.deepEqual(await missingFrom(".", { "": [library, tm, matrix], Device: [tm], Matrix: [matrix], Scope: [scope] }), []);
});

test("package blas", async () => {
  assert.deepEqual(await missingFrom("./blas", { "": [tm.blas], Window: [tm.blas] }), []);
});

test("package fft", async () => {
  assert.deepEqual(await missingFrom("./fft", { "": [tm.fft] }), []);
});

test("package linalg", async () => {
  const { linalg } = tm;
  const owners = {
    "": [linalg],
    LUFactorization: [await linalg.lu(matrix)],
    CholeskyFactorization: [await linalg.cholesky(matrix)],
    QRFactorization: [await linalg.qr(matrix)],
  };
  assert.deepEqual(await missingFrom("./linalg", owners), []);
});

test("package sparse", async () => {
  const a = tm.sparse.diagonals(1, 1, [0], [[1]]);
  assert.deepEqual(await missingFrom("./sparse", { "": [tm.sparse], Matrix: [a] }), []);
});
