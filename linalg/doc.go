// Package linalg factors matrices and solves with them, on the device that they
// are on.
//
//	x, err := linalg.Solve(ctx, a, b)
//
// Every function takes any view, leaves its arguments as they were, and returns
// new matrices. Each waits for the device, most only a few times, and stops promptly when
// its context is cancelled. Results and factorizations belong to the scope of
// the arguments, if they have one.
//
// # Errors
//
// Test errors with [errors.Is]. Input that holds NaN or an infinity gives
// [ErrNotFinite], as does a matrix result that overflows. Input that lacks a
// property which the method needs gives [ErrSingular], [ErrNotSymmetric] or
// [ErrNotPositiveDefinite], and an iteration that stalls [ErrNoConvergence]. The
// results are then nil.
//
// [ErrIllConditioned] alone is a warning, and comes together with the answer:
//
//	x, err := linalg.Solve(ctx, a, b)
//	if err != nil && !errors.Is(err, linalg.ErrIllConditioned) {
//		return err
//	}
//
// # Batches
//
// Every function works on each member of a batch, and a plain matrix beside a batch is
// shared by all its members. One member's failure spoils no other: the results come
// together with a [*BatchError] that names it, and it is NaN in them. A function that returns
// a number refuses a batch, and has a twin such as [DetEach] that returns a batch of 1×1.
// [NullSpace] refuses one too, as the shape of its result depends on the values.
package linalg
