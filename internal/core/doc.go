// Package core is the matrix API without element types in its signatures.
//
// Package tilemat is a typed face over it and documents what each operation
// means; blas, linalg and wasm share it, so that nothing is compiled once per
// type. Scalars travel as complex128 and elements as little-endian bytes.
//
// A [Matrix] is a handle on a node (node.go). A node is a view of storage, which is
// one device buffer (memory.go), or a link: an element-wise expression that is
// computed, or materialized, only when an operation needs its elements.
// A handle may be a batch, which only code that is written for one accepts (batch.go).
//
// Every operation is a [Call]. Only functions that take a context can wait, and
// no lock is held while they do.
//
// # The path of a product
//
// [Matrix.MatMul], in product.go, is a typical operation:
//
//  1. Begin starts a Call on the device of the matrix.
//  2. Input turns each factor into a driver.Operand: a buffer, an offset, a shape
//     and strides. It materializes a link, and keeps the storage alive.
//  3. The shapes and types are checked, and Scratch allocates the product.
//  4. Run hands a driver.Gemm to the back end. The CPU computes it at once. A GPU
//     plans its kernels and queues them: package gpu goes on from here.
//  5. End releases what the call held, and the new Matrix is returned.
//
// Nothing has waited so far. A read of the product (transfer.go) is another Call,
// and waits in the back end's Read.
//
// # Errors
//
// An error that is found while queuing, such as a wrong shape, stays in the Call,
// whose later steps do nothing. End puts it into the result, and every operation
// that takes that Matrix passes it on, until a read or Err returns it.
//
// An error that is found later follows the data instead, as package pending
// describes. A failure of the GPU comes back from the back end's Read. An index out
// of range comes back from the check that follows that read (indexcheck.go).
package core
