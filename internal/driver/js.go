//go:build js

package driver

import (
	"context"
	"syscall/js"
)

// JSDevice is a device whose memory JavaScript can reach, so that typed arrays
// travel without a stop in Go's heap.
type JSDevice interface {
	Device

	// WriteJS is Write from a Uint8Array.
	WriteJS(b Buffer, offset int, src js.Value) error
	// ReadJS is Read into a Uint8Array.
	ReadJS(ctx context.Context, b Buffer, offset int, dst js.Value) error
	// GPUDevice returns the GPUDevice that the work runs on.
	GPUDevice() js.Value
	// GPUBuffer submits the queued work and returns the GPUBuffer behind b.
	GPUBuffer(b Buffer) (js.Value, error)
}
