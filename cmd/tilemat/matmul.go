package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

func newMatMulCommand() *cobra.Command {
	j := newJob("matmul A B", "Multiply two matrices", "Matrices that exceed the device's largest buffer are multiplied on it panel by panel.")
	j.cmd.Example = "  tilemat matmul a.npy b.npy -o c.npy\n  tilemat matmul a.csv b.csv --type float32 --device webgpu"
	j.cmd.RunE = j.onTables(productWorkload, multiply)
	return j.cmd
}

// multiply keeps plain matrices on the host, from where dev takes what fits.
func multiply(ctx context.Context, dev *core.Device, in []*table.Table) (product *table.Table, err error) {
	if slices.ContainsFunc(in, isBatch) {
		return download(ctx, upload(dev, in[0].Array).MatMul(upload(dev, in[1].Array)))
	}
	from := func(host *core.Device) (err error) {
		product, err = download(ctx, upload(host, in[0].Array).MatMulOn(ctx, dev, upload(host, in[1].Array)))
		return err
	}
	if dev.Info().Backend == "cpu" {
		err = from(dev)
	} else {
		err = withDevice("cpu", from)
	}
	return product, err
}
