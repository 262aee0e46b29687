// Package pending carries an error that shows late to the reads that it affects.
//
// An operation returns as soon as it is queued, before anyone knows whether it
// will work. So each buffer has an [Errors]: the list of the checks, still
// unanswered, that its contents depend on. Three rules keep the lists right:
//
//  1. Work that may fail late adds its [Check] to the buffers that it writes.
//  2. An operation joins the lists of its inputs into those of its outputs, so a
//     check reaches all that is computed from the work, however indirectly.
//     Replacing all of a buffer's contents may reset its list.
//  3. A read waits for the checks of its buffer, and returns the error of one
//     that failed. Buffers that do not list that check stay readable.
//
// There are two kinds of check, and each is kept by the layer that can answer it:
//
//   - Did the GPU accept these allocations, compilations and submissions? A
//     browser answers through a promise. See internal/gpu/pending.go.
//   - Were these indices in range? A kernel leaves the answer in a word of device
//     memory, on any back end. See internal/core/indexcheck.go.
//
// A read of a matrix passes through both layers, and so waits for both kinds.
package pending

import (
	"context"
	"errors"

	"github.com/tilemat/tilemat/internal/driver"
)

// Check is a question about queued work whose answer reaches the host later. C is
// the implementing type itself, so that a list holds checks without allocating.
type Check[C any] interface {
	// Poll returns what the host knows, without waiting. err is a failure that has
	// arrived. If some of the work is still unanswered, open is true and rest
	// stands for that part.
	Poll() (rest C, open bool, err error)
	// Wait returns once Poll has the whole answer. Its error says why the answer
	// could not be had, as after cancellation or the loss of the device.
	Wait(ctx context.Context) error
	// Merge returns one check that stands for this and the other, if there is one
	// that costs nothing to make. This keeps the lists short.
	Merge(other C) (both C, ok bool)
}

// Errors is what may have gone wrong with the contents of one buffer: the error
// that is known, if any, and the checks that are still open.
//
// The zero value is empty. An Errors must not be copied, and its owner locks it.
// It keeps its memory when it is reset, so a reused one does not allocate.
type Errors[C Check[C]] struct {
	known  error
	checks []C
}

// Known returns the error that has been found so far, or nil.
func (e *Errors[C]) Known() error { return e.known }

// Checks returns the open checks, oldest first. The caller must not change them.
func (e *Errors[C]) Checks() []C { return e.checks }

// Empty reports that nothing has failed, and nothing can.
func (e *Errors[C]) Empty() bool { return e.known == nil && len(e.checks) == 0 }

// Fail records a known error. A nil err changes nothing.
func (e *Errors[C]) Fail(err error) {
	if err != nil {
		e.known = Cause(e.known, err)
	}
}

// Cause chooses which of two errors to report, of which the first may be nil.
// The first wins, unless it is only a refusal: a GPU refuses a submission because
// a buffer or a kernel in it is bad, and that error says more.
func Cause(first, second error) error {
	if first == nil || errors.Is(first, driver.ErrValidation) {
		return second
	}
	return first
}

// Add makes the contents depend on a check. If that has been answered, only its
// error is kept. Checks that were in the list keep their positions.
func (e *Errors[C]) Add(check C) {
	check, open, err := check.Poll()
	e.Fail(err)
	if !open {
		return
	}
	for i, listed := range e.checks {
		if both, ok := listed.Merge(check); ok {
			e.checks[i] = both
			return
		}
	}
	e.checks = append(e.checks, check)
}

// Join makes the contents depend on all that those of an input do.
func (e *Errors[C]) Join(input *Errors[C]) {
	if input.known != nil {
		e.Fail(input.known)
	}
	for _, check := range input.checks {
		e.Add(check)
	}
}

// Update drops the checks that have been answered, without waiting, and returns
// the known error.
func (e *Errors[C]) Update() error {
	listed := e.checks
	e.checks = listed[:0]
	for _, check := range listed {
		e.Add(check)
	}
	return e.known
}

// Wait waits for the checks in turn, until one has failed; Known then returns its
// error. The error of Wait itself is that of [Check.Wait]. The list stays as it is.
func (e *Errors[C]) Wait(ctx context.Context) error {
	for i := 0; i < len(e.checks) && e.known == nil; i++ {
		if err := e.checks[i].Wait(ctx); err != nil {
			return err
		}
		_, _, err := e.checks[i].Poll()
		e.Fail(err)
	}
	return nil
}

// Reset forgets the known error and every check.
func (e *Errors[C]) Reset() {
	var none C
	for i := range e.checks {
		e.checks[i] = none // so that the collector can take what it refers to
	}
	e.known, e.checks = nil, e.checks[:0]
}
