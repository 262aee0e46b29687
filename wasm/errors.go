//go:build js && wasm

package main

import (
	"errors"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/wasm/wire"
)

// errorToJS returns the TilematError for a failure of the named operation.
func errorToJS(operation string, err error) js.Value {
	return hostError.Invoke(wire.ErrorCode(err), operation, err.Error())
}

// recovered returns the error behind a panic.
func recovered(fault any) error {
	if r, ok := fault.(callError); ok {
		return r.err
	}
	return errors.New(driver.Sprintf("a fault in tilemat: %v", fault))
}
