package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

func newMatMulCommand() *cobra.Command {
	j := newJob("matmul A B", "Multiply two matrices", "Matrices that exceed the device's largest buffer are multiplied on it panel by panel.")
	j.cmd.Example = "  tilemat matmul a.npy b.npy -o c.npy\n  tilemat matmul a.csv b.csv --type float32 --device webgpu"
	j.addSparseMode(sparseMode{files: 2, denseCopies: 1, pays: fewColumns, estimate: sparseProductWorkload, compute: multiplySparse})
	j.cmd.RunE = j.onTables(productWorkload, multiply)
	return j.cmd
}

func multiplySparse(_ context.Context, dev *core.Device, in []*table.Table) (*core.Matrix, error) {
	a, b := in[0], in[1]
	if a.Cols != b.Rows { // The transposed product would name other shapes.
		return nil, fmt.Errorf("cannot multiply %d×%d by %d×%d", a.Rows, a.Cols, b.Rows, b.Cols)
	}
	if isSparse(a) {
		return uploadSparse(dev, a).MatMul(uploadDense(dev, b)), nil
	}
	return uploadSparse(dev, b).T().MatMul(upload(dev, a.Array).T()).T(), nil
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
