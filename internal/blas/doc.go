// Package blas is the untyped BLAS under the public package blas, gonumblas and
// the JavaScript bindings.
//
// A [Routine] is a row of a table: its parameters, from which the arguments are
// checked, and one of a few functions that express it in primitives. Routines
// that differ only in how a matrix is stored (gemv, sbmv, hpmv, symm, ...) share
// that function. The table's source is gen/table.go.
//
// Such a function takes the routine's [Args], which are plain data, and a core.Call,
// which queues the primitives, owns the scratch and keeps the first error.
package blas

//go:generate go run ./gen ../..
