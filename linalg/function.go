package linalg

import (
	"context"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/linalg"
)

// Power returns the product of p copies of the square matrix a, or of its inverse
// if p is negative. A result that overflows gives [ErrNotFinite].
func Power[T Number](ctx context.Context, a *tilemat.Matrix[T], p int, opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.Power(ctx, untyped(a), p, options(opts)))
}

// Expm returns the matrix exponential, I + a + a²/2! + ⋯. A result that
// overflows gives [ErrNotFinite]. If a is so large that rounding may have left
// fewer than about three digits, the result comes with [ErrIllConditioned].
func Expm[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.Expm(ctx, untyped(a), options(opts)))
}
