package wire

import (
	"context"
	"errors"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/linalg"
)

// errorCodes gives each sentinel its ErrorCode in web/src/errors.ts. The first
// that matches is used.
var errorCodes = []struct {
	err  error
	code string
}{
	{core.ErrShape, "shape"},
	{core.ErrIndex, "index"},
	{core.ErrType, "type"},
	{core.ErrArgument, "argument"},
	{core.ErrDeviceMismatch, "deviceMismatch"},
	{core.ErrFreed, "freed"},
	{core.ErrReadOnly, "readOnly"},
	{core.ErrNoConvergence, "noConvergence"}, // which may come with one of the next two
	{core.ErrSingular, "singular"},
	{core.ErrNotPositiveDefinite, "notPositiveDefinite"},
	{core.ErrNotSymmetric, "notSymmetric"},
	{core.ErrNotFinite, "notFinite"},
	{core.ErrIllConditioned, "illConditioned"},
	{driver.ErrUnavailable, "unavailable"},
	{driver.ErrUnsupported, "unsupported"},
	{driver.ErrTooLarge, "tooLarge"},
	{driver.ErrOutOfMemory, "outOfMemory"},
	{driver.ErrDeviceLost, "deviceLost"},
	{driver.ErrClosed, "closed"},
	{driver.ErrCompile, "compile"},
	{driver.ErrValidation, "validation"},
	{context.Canceled, "canceled"},
}

// ErrorCode returns the code of an error.
func ErrorCode(err error) string {
	for _, known := range errorCodes {
		if errors.Is(err, known.err) {
			return known.code
		}
	}
	return "internal"
}

// Error returns an error that has the code and the text.
func Error(code, text string) error {
	for _, known := range errorCodes {
		if known.code == code {
			return driver.Errorf(known.err, "%s", text)
		}
	}
	return errors.New(text)
}

// FailedMembers returns the members of a batch that err lists, and the code for each, as
// arrays for JavaScript. Both are nil for any other error.
func FailedMembers(err error) (members, causes []any) {
	if batch, ok := errors.AsType[*linalg.BatchError](err); ok {
		members, causes = make([]any, len(batch.Members)), make([]any, len(batch.Members))
		for i, member := range batch.Members {
			members[i], causes[i] = member, ErrorCode(batch.Causes[i])
		}
	}
	return members, causes
}
