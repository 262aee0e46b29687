//go:build js && wasm

package main

import (
	"context"
	"errors"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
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

func errorCode(err error) string {
	for _, known := range errorCodes {
		if errors.Is(err, known.err) {
			return known.code
		}
	}
	return "internal"
}

// errorToJS returns the TilematError for a failure of the named operation.
func errorToJS(operation string, err error) js.Value {
	return hostError.Invoke(errorCode(err), operation, err.Error())
}

// recovered returns the error behind a panic.
func recovered(fault any) error {
	if r, ok := fault.(callError); ok {
		return r.err
	}
	return errors.New(driver.Sprintf("a fault in tilemat: %v", fault))
}
