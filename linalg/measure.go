package linalg

import (
	"context"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/linalg"
)

// Det returns the determinant, which is 0 for a singular matrix. That of a large
// matrix often overflows or underflows T, where [LogDet] does not.
func Det[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (T, error) {
	return det[T](linalg.Det(ctx, untyped(a), options(opts)))
}

// LogDet returns the determinant as sign·exp(logAbs). The sign is ±1, or complex
// with a modulus of 1. A singular matrix gives 0 and −Inf.
func LogDet[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (sign T, logAbs float64, err error) {
	return logDet[T](linalg.Det(ctx, untyped(a), options(opts)))
}

func det[T Number](d linalg.Determinant, err error) (T, error) {
	if err != nil {
		return 0, err
	}
	return scalar[T](d.Value()), nil
}

func logDet[T Number](d linalg.Determinant, err error) (T, float64, error) {
	if err != nil {
		return 0, 0, err
	}
	sign, logAbs := d.Log()
	return scalar[T](sign), logAbs, nil
}

// Rank counts the singular values above the [Tolerance], which by default is
// ε·max(4, m, n) for an m×n matrix.
func Rank[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (int, error) {
	return linalg.Rank(ctx, untyped(a), options(opts))
}

// Cond returns the condition number in the 2-norm: the largest singular value
// over the smallest.
func Cond[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (float64, error) {
	return linalg.Cond(ctx, untyped(a), options(opts))
}

// CondEstimate estimates the condition number of a square matrix in the 1-norm,
// at the cost of an LU factorization, which is far less than that of [Cond]. The
// estimate is from below, and as a rule within a factor of 3. A singular matrix
// gives +Inf.
func CondEstimate[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (float64, error) {
	return linalg.CondEstimate(ctx, untyped(a), options(opts))
}
