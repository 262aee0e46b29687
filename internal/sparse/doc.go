// Package sparse is the sparse matrix and the iterative solvers without element types in
// their signatures. The public package of the same name documents them, and the wasm build
// shares them.
//
// A [Matrix] keeps its values on the device alone, and its pattern on the host too. So an
// operation that changes the pattern works the new one out on the host, has the device
// gather the values, and need not wait (pattern.go, operations.go).
//
// The solvers see only an [Operator]. solver.go has what the linear ones share: it computes
// the true residual, scales it, and has a method find a correction, until the residual is
// small or stops falling. The host queues a method's steps several at a time. Each step
// guards its divisions, so that those after convergence or breakdown do no harm.
package sparse
