package drivertest

import (
	"bytes"
	"context"
	"fmt"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// EachWithBothKernels is Each, on devices from WithBothKernels.
func EachWithBothKernels(t *testing.T, test func(t *testing.T, dev driver.Device)) {
	t.Helper()
	Each(t, func(t *testing.T, dev driver.Device) { test(t, WithBothKernels(dev)) })
}

// WithBothKernels returns dev, but where a GPU has a general and a specialized kernel
// for a primitive, Run runs both on the same input. It fails unless they leave the same
// bits. A test then checks those, and so covers both.
func WithBothKernels(dev driver.Device) driver.Device {
	if dev.Info().Kind == driver.CPU {
		return dev
	}
	return bothKernels{dev}
}

type bothKernels struct{ driver.Device }

// outputOfPair returns what op writes, or nil if it has only one kernel.
func outputOfPair(op driver.Op) *driver.Operand {
	switch op := op.(type) {
	case *driver.Gemm:
		return &op.C
	case *driver.TriangularSolve:
		return &op.B
	case *driver.LUPanel:
		return &op.A
	case *driver.Reduce:
		return &op.Dst
	case *driver.FourierPass:
		if !op.Direct() {
			return &op.Dst
		}
	case *driver.Map:
		if op.Dst.Members()*op.Dst.Rows*op.Dst.Cols >= kernel.LargeWork {
			return &op.Dst
		}
	}
	return nil
}

func (d bothKernels) Run(op driver.Op, meter *driver.Meter) error {
	output := outputOfPair(op)
	if output == nil || output.Buf == nil {
		return d.Device.Run(&shaders.Forced{Op: op, Specialized: true}, meter)
	}
	d.Prepare(op) // The general kernel can compile meanwhile.
	ctx, size := context.Background(), output.Buf.Size()
	before, general, specialized := make([]byte, size), make([]byte, size), make([]byte, size)
	for _, step := range []func() error{
		func() error { return d.Read(ctx, output.Buf, 0, before) },
		func() error { return d.Device.Run(&shaders.Forced{Op: op, Specialized: true}, meter) },
		func() error { return d.Read(ctx, output.Buf, 0, specialized) },
		func() error { return d.Write(output.Buf, 0, before) },
		func() error { return d.Device.Run(&shaders.Forced{Op: op}, nil) },
		func() error { return d.Read(ctx, output.Buf, 0, general) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	for at, each := 0, output.Type.Size(); at < size; at += each {
		if g, s := general[at:at+each], specialized[at:at+each]; !bytes.Equal(g, s) {
			return fmt.Errorf("%s: at position %d the general kernel leaves the bytes %x, and the specialized one %x", op.Name(), at/each-output.Offset, g, s)
		}
	}
	return nil
}
