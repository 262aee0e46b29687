package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
)

func newMatMulCommand() *cobra.Command {
	j := newJob("matmul A B", "Multiply two matrices", "")
	j.cmd.Example = "  tilemat matmul a.npy b.npy -o c.npy\n  tilemat matmul a.csv b.csv --type float32 --device webgpu"
	j.cmd.RunE = j.onDevice(func(_ context.Context, in []*core.Matrix) (*core.Matrix, error) {
		return in[0].MatMul(in[1]), nil
	})
	return j.cmd
}
