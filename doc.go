// Package tilemat computes with dense matrices on a GPU or the CPU, natively and
// in a browser, through one API.
//
//	dev, err := tilemat.Open("") // the best device there is
//	defer dev.Close()
//	a := tilemat.FromRows(dev, [][]float32{{1, 2}, {3, 4}})
//	c := a.MatMul(a.T()).Add(a).Tanh() // queued; returns at once
//	data, err := c.Data(ctx)           // waits
//
// Package blas has the BLAS, linalg the solvers, fft the Fourier transforms, and matio
// the file formats.
//
// # Waiting
//
// Operations are queued on their device in the order in which they are called.
// Only [Matrix.To] and the functions that take a context wait. In a browser,
// call those from a goroutine and not from a JavaScript callback.
//
// # Errors
//
// An operation that fails returns a matrix that carries the error. Further
// operations pass it on, and [Matrix.Err] and every read return it, so a chain
// needs one check at its end. An operation in place returns its error and leaves
// its target as it was. Errors name the operation and the shapes, and match
// sentinels such as [ErrShape] under [errors.Is]. Nothing panics.
//
// What only the device finds out, such as a bad index in [Matrix.GatherRows],
// comes too late for that: an operation in place that takes such a result writes,
// returns nil, and passes the error to the reads of its target. To keep a target
// safe from it, call [Matrix.Wait] on the source first.
//
// # Types
//
// The matrices of an operation have one [Element] type and one device. Nothing
// is converted or moved unasked: see [Convert] and [Matrix.To]. Methods keep the
// type, masks and norms too; indices and counts are int32. An operation that
// makes no sense for a type, as the sine of int32 or the maximum of complex
// numbers, fails with [ErrUnsupported].
//
// # Broadcasting
//
// In element-wise operations, a single row, column or element is repeated to
// match the other side. So m.Add(bias) adds a 1×n bias to every row.
//
// # Batches
//
// A matrix may be a batch: several members of one shape, from [Matrix.Batched] or
// [Stack]. Operations then work on each member, all at once.
// The shape is a member's, and reads give one member after another. Batches that
// meet have equal counts, and a plain matrix beside a batch is used for every member.
// What cannot take a batch, such as [Matrix.Item], fails with [ErrShape].
//
// # New, view, linked, in place
//
// An operation returns a new matrix, unless it is documented as a view. A view,
// such as [Matrix.T] or [Matrix.Block], costs nothing and shares its storage;
// every operation takes any view. On the result of [Matrix.Link], element-wise
// operations stay lazy, fuse into one kernel and follow their sources. The
// methods that return only an error, such as [Matrix.Assign], write in place;
// where target and source overlap, the result is what a copy would give.
//
// # Memory
//
// No call consumes its arguments. The garbage collector returns the memory of
// forgotten matrices, and is prompted to as they pile up. To return it at
// once, call [Matrix.Free] or use a [Scope].
//
// # Concurrency
//
// Devices, scopes and matrices are safe for concurrent use. If one goroutine
// writes elements while another uses them, the values are undefined.
package tilemat
