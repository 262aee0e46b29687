package benchmark

import (
	"context"
	"fmt"
	"time"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Tilemat is the Library of this project, through its public API.
type Tilemat struct {
	Device *tilemat.Device

	inputs  *tilemat.Scope
	current interface {
		prepare(ctx context.Context, c Case) error
		call() error
		fetch(ctx context.Context) error
		read(ctx context.Context, output int, positions []int) ([]float64, error)
	}
}

// Prepare implements Library.
func (l *Tilemat) Prepare(ctx context.Context, c Case, keep bool) ([]string, error) {
	if !keep {
		if l.inputs != nil {
			l.inputs.Close()
		}
		l.inputs = l.Device.NewScope()
		switch c.DType() {
		case driver.Float64:
			l.current = load[float64, float64](l.inputs, c)
		case driver.Float16:
			l.current = load[tilemat.Float16, float32](l.inputs, c)
		case driver.Complex64:
			l.current = loadComplex[complex64](l.inputs, c)
		case driver.Complex128:
			l.current = loadComplex[complex128](l.inputs, c)
		default:
			l.current = load[float32, float32](l.inputs, c)
		}
	}
	if err := l.current.prepare(ctx, c); err != nil {
		return nil, err
	}
	return DefaultWay, l.Device.Wait(ctx)
}

// Run implements Library.
func (l *Tilemat) Run(ctx context.Context, _ string, count int) (time.Duration, error) {
	return Batch(count, l.current.call, func() error { return l.Device.Wait(ctx) })
}

// Fetch makes one call, and returns the time until all of its outputs are on the
// host. Read then takes elements from there, without a kernel.
func (l *Tilemat) Fetch(ctx context.Context) (time.Duration, error) {
	return Batch(1, l.current.call, func() error { return l.current.fetch(ctx) })
}

// AwaitKernels implements Compiler.
func (l *Tilemat) AwaitKernels(ctx context.Context) (int64, error) {
	for {
		if p := l.Device.Profile(); p.Compiling == 0 || ctx.Err() != nil {
			return p.Compilations, ctx.Err()
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// Read implements Library.
func (l *Tilemat) Read(ctx context.Context, output int, positions []int) ([]float64, error) {
	return l.current.read(ctx, output, positions)
}

// trial is a case in one element type.
type trial[T blas.Float] struct {
	scope  *tilemat.Scope
	inputs []*tilemat.Matrix[T]
	// step is one call. It leaves the results in outputs or indices, or else a
	// factorization in pending, which unpack turns into outputs.
	step    func() error
	outputs []*tilemat.Matrix[T]
	indices *tilemat.Matrix[int32]
	// complexOutputs are those of a real case whose results are complex.
	complexOutputs []*tilemat.Matrix[complex128]
	pending        interface{ Free() }
	unpack         func() error
	// fetched is the host's copy of the last call's outputs, if it has one.
	fetched [][]T
}

func load[T blas.Real, Host float32 | float64](scope *tilemat.Scope, c Case) *trial[T] {
	t := &trial[T]{scope: scope}
	for _, in := range c.Inputs {
		if in.Order > 0 {
			continue // sparseStep loads it
		}
		m := tilemat.FromSlice(scope, in.Rows, in.Cols, Data[Host](in))
		converted, same := any(m).(*tilemat.Matrix[T])
		if !same {
			converted = tilemat.Convert[T](m)
			m.Free()
		}
		if c.Members > 0 {
			converted = converted.Batched(c.Members)
		}
		t.inputs = append(t.inputs, converted)
	}
	return t
}

func loadComplex[T complex64 | complex128](scope *tilemat.Scope, c Case) *trial[T] {
	t := &trial[T]{scope: scope}
	for _, in := range c.Inputs {
		pairs := Data[float64](in)
		t.inputs = append(t.inputs, tilemat.Generate(scope, in.Rows, in.Cols/2, func(i, j int) T {
			p := i*in.Cols + 2*j
			return T(complex(pairs[p], pairs[p+1]))
		}))
	}
	return t
}

func (t *trial[T]) call() error {
	t.fetched = nil
	return t.step()
}

func (t *trial[T]) fetch(ctx context.Context) error {
	if t.pending != nil {
		if err := t.unpack(); err != nil {
			return err
		}
	}
	for _, m := range t.outputs {
		data, err := m.Data(ctx)
		if err != nil {
			return err
		}
		t.fetched = append(t.fetched, data)
	}
	return nil
}

// keep replaces the outputs, as a loop does that frees each step's result.
func (t *trial[T]) keep(outputs ...*tilemat.Matrix[T]) error {
	if t.pending != nil {
		t.pending.Free()
		t.pending = nil
	}
	if t.indices != nil {
		t.indices.Free()
		t.indices = nil
	}
	for _, m := range t.outputs {
		m.Free()
	}
	for _, m := range t.complexOutputs {
		m.Free()
	}
	t.outputs, t.complexOutputs = append(t.outputs[:0], outputs...), nil
	if len(outputs) == 0 {
		return nil
	}
	return outputs[0].Err()
}

// keepIndices is keep for a result of integers.
func (t *trial[T]) keepIndices(indices *tilemat.Matrix[int32]) error {
	_ = t.keep() // nothing is kept, so nothing can fail
	t.indices = indices
	return indices.Err()
}

func (t *trial[T]) prepare(ctx context.Context, c Case) error {
	for _, m := range t.inputs {
		if err := m.Err(); err != nil {
			return err
		}
	}
	_ = t.keep() // nothing is kept, so nothing can fail
	t.step = nil
	switch t := any(t).(type) {
	case *trial[float32]:
		t.step = algebraStep(ctx, t, c)
	case *trial[float64]:
		t.step = algebraStep(ctx, t, c)
	case *trial[complex64]:
		t.step = complexStep(ctx, t, c)
	case *trial[complex128]:
		t.step = complexStep(ctx, t, c)
	}
	if t.step == nil {
		t.step = t.orderStep(c)
	}
	if t.step == nil {
		t.step = t.matrixStep(ctx, c)
	}
	if t.step == nil {
		return fmt.Errorf("tilemat has no case %s in %s", c.Op, c.Type)
	}
	return nil
}

func (t *trial[T]) matrixStep(ctx context.Context, c Case) func() error {
	type matrix = *tilemat.Matrix[T]
	a, b, x := t.inputs[0], t.inputs[min(1, len(t.inputs)-1)], t.inputs[len(t.inputs)-1]
	at, zero, one, half := a.T(), core.Narrow[T](0), core.Narrow[T](1), core.Narrow[T](0.5)
	switch c.Op {
	case "gemm":
		product := a.Like(c.Batch*c.M, c.N)
		t.outputs = []matrix{product}
		if c.Batch > 1 {
			a, b, product, stride := a.RowRange(0, c.N), b.RowRange(0, c.N), product.RowRange(0, c.N), c.N*c.N
			return func() error {
				return blas.GemmStridedBatched(c.Batch, one, a, stride, b, stride, zero, product, stride)
			}
		}
		if c.TransA {
			a = at
		}
		if c.TransB {
			b = b.T()
		}
		return func() error { return product.Gemm(one, a, b, zero) }
	case "matmulRead":
		return func() error {
			if err := t.keep(a.MatMul(b)); err != nil {
				return err
			}
			return t.fetch(ctx)
		}
	case "convgemm", ConvolutionProduct:
		return t.convolutionStep(c)
	case "pow":
		magnitudes, power := a.Abs(), core.Narrow[T](exponent)
		return func() error { return t.keep(magnitudes.PowScalar(power)) }
	case "rowArgMin":
		return func() error { return t.keepIndices(a.ArgMin(tilemat.PerRow)) }
	case "rowArgMax":
		return func() error { return t.keepIndices(a.ArgMax(tilemat.PerRow)) }
	case "permutation":
		return func() error { return t.keepIndices(tilemat.RandomPermutation(t.scope, c.M, 1)) }
	}
	result := map[string]func() matrix{
		"matmul": func() matrix { return a.MatMul(b) },
		"copy":   a.Copy, "transpose": at.Copy, "softmax": a.Softmax,
		"add":         func() matrix { return a.Add(b) },
		"chain":       func() matrix { return a.Link().Add(b).MulElem(a).Scale(half).Sub(b).Tanh().Copy() },
		"sum":         func() matrix { return a.Sum(tilemat.All) },
		"rowSums":     func() matrix { return a.Sum(tilemat.PerRow) },
		"columnSums":  func() matrix { return a.Sum(tilemat.PerColumn) },
		"rowScans":    func() matrix { return a.CumSum(tilemat.PerRow) },
		"columnScans": func() matrix { return a.CumSum(tilemat.PerColumn) },
		"max":         func() matrix { return a.Max(tilemat.All) },
		"matvec":      func() matrix { return a.MatMul(x) },
		"random":      func() matrix { return tilemat.RandomUniform[T](t.scope, c.M, c.N, 1) },
		"vecmat":      func() matrix { return at.MatMul(x) },
	}[c.Op]
	if result == nil {
		return nil
	}
	return func() error { return t.keep(result()) }
}

// ConvolutionProduct is the Op that leaves only a Convolution's matrix product
// to be timed: the image's patches are copied into columns beforehand.
const ConvolutionProduct = "convolutionProduct"

func (t *trial[T]) convolutionStep(c Case) func() error {
	window := blas.Window{
		Channels: c.M, Height: c.N, Width: c.N, KernelHeight: c.K, KernelWidth: c.K, PadHeight: c.K / 2, PadWidth: c.K / 2,
	}
	image, kernels := t.inputs[0], t.inputs[1]
	result := image.Like(c.M, c.N*c.N)
	t.outputs = []*tilemat.Matrix[T]{result}
	if c.Op != ConvolutionProduct {
		return func() error { return blas.Convgemm(window, 1, image, kernels, result) }
	}
	patches, zero, one := image.Like(kernels.Cols(), c.N*c.N), core.Narrow[T](0), core.Narrow[T](1)
	if err := blas.Im2col(window, image, patches); err != nil {
		return func() error { return err }
	}
	return func() error { return result.Gemm(one, kernels, patches, zero) }
}

// complexStep has the routines of linalg and fft.
func complexStep[T complex64 | complex128](ctx context.Context, t *trial[T], c Case) func() error {
	if step := solverStep(ctx, t, c); step != nil {
		return step
	}
	return fourierStep(t, c)
}

// algebraStep has the routines of blas, linalg and sparse.
func algebraStep[T float32 | float64](ctx context.Context, t *trial[T], c Case) func() error {
	if c.Inputs[0].Order > 0 {
		return sparseStep(ctx, t, c)
	}
	if step := solverStep(ctx, t, c); step != nil {
		return step
	}
	if step := decompositionStep(ctx, t, c); step != nil {
		return step
	}
	const plain, lower, left, nonUnit = blas.NoTrans, blas.Lower, blas.Left, blas.NonUnit
	a, b, last := t.inputs[0], t.inputs[min(1, len(t.inputs)-1)], t.inputs[len(t.inputs)-1]
	at, bt, lastT := a.T(), b.T(), last.T()
	if c.InPlace {
		t.outputs = []*tilemat.Matrix[T]{last.In(t.scope)}
	}
	return map[string]func() error{
		"axpy": func() error { return blas.Axpy(0.5, a, last) },
		"dot":  func() error { return t.keep(blas.Dot(a, b)) },
		"nrm2": func() error { return t.keep(blas.Nrm2(a)) },
		"gemv": func() error { return blas.Gemv(1, at, b, 0.5, last) },
		"ger":  func() error { return blas.Ger(0.5, a, b, lastT) },
		"symm": func() error { return blas.Symm(left, lower, 1, at, bt, 0.5, lastT) },
		"syrk": func() error { return blas.Syrk(lower, 1, at, 0.5, lastT) },
		"trmm": func() error { return blas.Trmm(left, lower, plain, nonUnit, 1, at, lastT) },
		"trsm": func() error { return blas.Trsm(left, lower, plain, nonUnit, 1, at, lastT) },
	}[c.Op]
}

func (t *trial[T]) read(ctx context.Context, output int, positions []int) ([]float64, error) {
	if t.indices != nil {
		return readElements(ctx, t.scope, t.indices, positions)
	}
	if t.complexOutputs != nil {
		return readElements(ctx, t.scope, t.complexOutputs[output], positions)
	}
	if t.fetched != nil {
		values := make([]float64, len(positions))
		for i, p := range positions {
			values[i] = real(core.Widen(t.fetched[output][p]))
		}
		return values, nil
	}
	if t.pending != nil {
		if err := t.unpack(); err != nil {
			return nil, err
		}
	}
	return readElements(ctx, t.scope, t.outputs[output], positions)
}

// readElements counts a complex element as two positions.
func readElements[T tilemat.Element](ctx context.Context, parent *tilemat.Scope, m *tilemat.Matrix[T], positions []int) ([]float64, error) {
	scope := parent.NewScope()
	defer scope.Close()
	width, elements := parts(core.TypeOf[T]()), make([]int, len(positions))
	for i, p := range positions {
		elements[i] = p / width
	}
	data, err := m.In(scope).Stacked().Reshape(-1, 1).TakeRows(elements).Data(ctx)
	values := make([]float64, len(data))
	for i, element := range data {
		z := core.Widen(element)
		if values[i] = real(z); positions[i]%width == 1 {
			values[i] = imag(z)
		}
	}
	return values, err
}
