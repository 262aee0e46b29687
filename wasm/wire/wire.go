// Package wire holds what tilemat.wasm and tilemat-solvers.wasm, which share no memory,
// must agree on: how a primitive is written down, and the names of the errors.
package wire

// ProgressSteps is the total that the onProgress of a solver is told of.
const ProgressSteps = 100
