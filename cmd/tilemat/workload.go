package main

import (
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

// A workload is the size of a job, from the shapes and the type of its inputs.
// The counts are rough: they only have to rank the CPU and a GPU where the two
// are far apart.
type workload struct {
	dtype driver.DType
	// flops counts the operations that run at the speed of a product, as if real.
	flops float64
	// streamed counts the elements that are read or written at the speed of memory.
	streamed float64
	// transferred counts the elements that go to a GPU or come back.
	transferred float64
	// compileSeconds is how long a GPU's driver takes over the kernels, with an empty cache.
	compileSeconds float64
}

// An estimator gives the workload of a command, for one member if the inputs
// are batches. They have one type, but their shapes have not been checked.
type estimator func(in []*table.Table) workload

// forAllMembers gives the workload of the whole command. Its kernels compile only once.
func (estimate estimator) forAllMembers(in []*table.Table) workload {
	w := estimate(in)
	if i := slices.IndexFunc(in, isBatch); i >= 0 {
		count := float64(in[i].Count)
		w.flops, w.streamed, w.transferred = count*w.flops, count*w.streamed, count*w.transferred
	}
	return w
}

const (
	productCompileSeconds = 0.2
	statsCompileSeconds   = 0.7
	solverCompileSeconds  = 1.5

	// solverPasses is how often a solver goes over its input outside products:
	// to check, scale and copy it, in panels, and to estimate its condition.
	solverPasses = 30
	// statsFlops is the time of the reductions for one element, in flops of a product.
	statsFlops = 800
)

func elements(t *table.Table) float64 { return float64(t.Rows) * float64(t.Cols) }

func sides(t *table.Table) (long, short float64) {
	return float64(max(t.Rows, t.Cols)), float64(min(t.Rows, t.Cols))
}

func productWorkload(in []*table.Table) workload {
	a, b := in[0], in[1]
	all := elements(a) + elements(b) + float64(a.Rows)*float64(b.Cols)
	return workload{
		dtype: a.Type, flops: 2 * elements(a) * float64(b.Cols),
		streamed: all, transferred: all, compileSeconds: productCompileSeconds,
	}
}

func statsWorkload(in []*table.Table) workload {
	a := in[0]
	return workload{dtype: a.Type, flops: statsFlops * elements(a), transferred: elements(a), compileSeconds: statsCompileSeconds}
}

func covarianceWorkload(in []*table.Table) workload {
	w, cols := statsWorkload(in), float64(in[0].Cols)
	w.flops += elements(in[0]) * cols
	w.transferred += cols * cols
	return w
}

// solverWorkload is that of a solver that does so many flops on a.
func solverWorkload(a *table.Table, flops float64) workload {
	return workload{
		dtype: a.Type, flops: flops,
		streamed: solverPasses * elements(a), transferred: elements(a), compileSeconds: solverCompileSeconds,
	}
}

func luWorkload(in []*table.Table) workload {
	_, n := sides(in[0])
	return solverWorkload(in[0], 2*n*n*n/3)
}

func qrFlops(m, n float64) float64 { return 2 * n * n * (m - n/3) }

// solving adds to w the work of applying the factors of a to so many columns.
func (w workload) solving(a *table.Table, columns int) workload {
	w.flops += 2 * elements(a) * float64(columns)
	w.transferred += float64(a.Rows+a.Cols) * float64(columns)
	return w
}

func solveWorkload(in []*table.Table) workload   { return luWorkload(in).solving(in[0], in[1].Cols) }
func inverseWorkload(in []*table.Table) workload { return luWorkload(in).solving(in[0], in[0].Cols) }

func lstsqWorkload(in []*table.Table) workload {
	return solverWorkload(in[0], qrFlops(sides(in[0]))).solving(in[0], in[1].Cols)
}

// spectralWorkload is that of eigh or svd, which cost about the same. The
// reduction to tridiagonal or bidiagonal form reads the trailing matrix for
// every column, and so takes most of the time.
func spectralWorkload(a *table.Table, vectors bool) workload {
	m, n := sides(a)
	w := solverWorkload(a, qrFlops(m, n))
	w.streamed += 2 * n * n * n / 3
	if vectors {
		w.flops += 4 * n * n * (m + n)
		w.transferred += n * (m + n)
	}
	return w
}

// truncatedWorkload is that of the largest singular values. Each round multiplies
// by a and its adjoint, on a block that is somewhat wider than the rank.
func truncatedWorkload(a *table.Table, rank int) workload {
	const typicalProducts, spareColumns = 20, 10
	w := solverWorkload(a, typicalProducts*2*elements(a)*float64(rank+spareColumns))
	w.streamed += typicalProducts * elements(a)
	if whole := spectralWorkload(a, true); whole.flops < w.flops {
		return whole
	}
	return w
}

// eigWorkload counts only what a device does. The small steps of the QR iteration
// are on the host either way.
func eigWorkload(a *table.Table, vectors bool) workload {
	_, n := sides(a)
	w := solverWorkload(a, 10*n*n*n)
	w.streamed += n * n * n / 3
	if vectors {
		w.flops += 15 * n * n * n
		w.transferred += 2 * n * n
	}
	return w
}

func qrWorkload(a *table.Table, _ bool) workload {
	w := solverWorkload(a, 2*qrFlops(sides(a))) // Q is formed too, wanted or not
	w.transferred += elements(a)
	return w
}

func choleskyWorkload(in []*table.Table) workload {
	w := luWorkload(in)
	w.flops /= 2
	w.transferred *= 2
	return w
}

func expmWorkload(in []*table.Table) workload {
	const typicalProducts = 12
	_, n := sides(in[0])
	w := solverWorkload(in[0], typicalProducts*2*n*n*n)
	w.transferred *= 2
	return w
}

// sparseWorkload is that of so many products of a sparse a with that many columns,
// each with the passes over vectors that a solver makes beside it.
func sparseWorkload(a *table.Table, products float64, columns int) workload {
	const passesPerProduct = 5
	entries, vectors := float64(len(a.Entries.Row)), float64(a.Rows+a.Cols)*float64(columns)
	return workload{
		dtype: a.Type, flops: products * 2 * entries * float64(columns),
		streamed: products * (2*entries + passesPerProduct*vectors), transferred: 2*entries + vectors, compileSeconds: solverCompileSeconds,
	}
}

func sparseProductWorkload(in []*table.Table) workload {
	a, columns := in[0], in[1].Cols
	if !isSparse(a) {
		a, columns = in[1], a.Rows
	}
	w := sparseWorkload(a, 1, columns)
	w.compileSeconds = productCompileSeconds
	return w
}

// typicalSteps is the count for a plane mesh. The true one depends on the condition, which is not known.
func typicalSteps(a *table.Table) float64 { return 2 * math.Sqrt(float64(a.Cols)) }

func sparseSolveWorkload(in []*table.Table) workload {
	return sparseWorkload(in[0], typicalSteps(in[0])*float64(in[1].Cols), 1)
}

func sparseEigenWorkload(a *table.Table, count int) workload {
	const spareColumns = 8
	return sparseWorkload(a, 2*typicalSteps(a), count+spareColumns)
}
