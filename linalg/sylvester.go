package linalg

import (
	"context"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/linalg"
)

// SolveSylvester returns the x with a·x + x·b = q, for an m×m a, an n×n b and an m×n q.
// If an eigenvalue of a and one of b add up to 0, there is no unique solution, and the
// error is [ErrSingular]. If they nearly do, x comes with [ErrIllConditioned].
func SolveSylvester[T Number](ctx context.Context, a, b, q *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.SolveSylvester(ctx, untyped(a), untyped(b), untyped(q), options(opts)))
}

// SolveLyapunov returns the x with a·x + x·aᴴ = q, or see [DiscreteTime]. If q is
// Hermitian, x is exactly so. The errors are those of [SolveSylvester].
func SolveLyapunov[T Number](ctx context.Context, a, q *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.SolveLyapunov(ctx, untyped(a), untyped(q), options(opts)))
}

// DiscreteTime makes [SolveLyapunov] solve a·x·aᴴ − x + q = 0, and [SolveSylvester]
// a·x·b − x + q = 0. These are singular where two eigenvalues multiply to 1.
func DiscreteTime() Option { return Option{func(s *settings) { s.DiscreteTime = true }} }
