package linalg

import (
	"context"
	"slices"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/linalg"
)

// BatchError comes with the results of an operation on a batch, and names the members that
// have failed or have a warning. A member that has failed is NaN in every result, or −1 in
// integers. One with [ErrIllConditioned] keeps its answer, and all others are right.
//
// It matches each of its causes under [errors.Is].
type BatchError struct {
	// Members ascend, and Causes has the sentinel for each, such as [ErrSingular].
	Members []int
	Causes  []error

	message string
}

// Error names the first few members, and their causes.
func (e *BatchError) Error() string { return e.message }

// Is reports whether target is the cause for any member.
func (e *BatchError) Is(target error) bool { return slices.Contains(e.Causes, target) }

// public returns err as callers are to see it.
func public(err error) error {
	if e, ok := err.(*linalg.BatchError); ok { //nolint:errorlint // it is never wrapped
		return &BatchError{e.Members, e.Causes, e.Message}
	}
	return err
}

var errRankOfBatch = driver.Errorf(tilemat.ErrArgument, "Lstsq: ReportRank cannot take a batch: use RankEach, which gives a batch of 1×1")

// DetEach is [Det] of each member of a batch, as a batch of 1×1 that stays on the device.
// Like the other functions whose names end in Each, it gives a plain 1×1 for a plain matrix.
func DetEach[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	results, err := linalg.DetEach(ctx, untyped(a), false, options(opts))
	return nth[T](results, 0), public(err)
}

// LogDetEach is [LogDet] of each member of a batch.
func LogDetEach[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (sign, logAbs *tilemat.Matrix[T], err error) {
	results, err := linalg.DetEach(ctx, untyped(a), true, options(opts))
	return nth[T](results, 0), nth[T](results, 1), public(err)
}

// RankEach is [Rank] of each member of a batch.
func RankEach[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[int32], error) {
	ranks, err := linalg.RankEach(ctx, untyped(a), options(opts))
	return (*tilemat.Matrix[int32])(ranks), public(err)
}

// CondEach is [Cond] of each member of a batch.
func CondEach[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.CondEach(ctx, untyped(a), options(opts)))
}

// CondEstimateEach is [CondEstimate] of each member of a batch. It inverts the members, and so
// gives their condition numbers in the 1-norm rather than a lower bound.
func CondEstimateEach[T Number](ctx context.Context, a *tilemat.Matrix[T], opts ...Option) (*tilemat.Matrix[T], error) {
	return typed[T](linalg.CondEstimateEach(ctx, untyped(a), options(opts)))
}
