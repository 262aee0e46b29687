package blas_test

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas"
	table "github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// trial is one call of a routine, with random sizes, layouts and scalars.
type trial[T blas.Float] struct {
	settings
	name    string
	routine *table.Routine
	rng     *rand.Rand
	dims    map[byte]int
	// These have an element for each matrix argument.
	arguments []*argument[T]
	data      []*tilemat.Matrix[T]
}

// argument is a matrix argument: its meaning, and the memory that holds it.
type argument[T blas.Float] struct {
	*array[T]
	param   table.Param
	meaning dense
	stored  func(i, j int) bool
	// hermitian is set if the imaginary parts on the diagonal do not count.
	hermitian bool
}

// newTrial makes the trial of a given number. Successive numbers go through every
// combination of the routine's options.
func newTrial[T blas.Float](r *table.Routine, number int) *trial[T] {
	rng := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(r.Name))), uint64(number)))
	c := &trial[T]{name: strings.TrimPrefix(r.Name, "blas."), routine: r, rng: rng, dims: map[byte]int{}}
	c.settings = settings{
		layout: blas.RowMajor, trans: blas.NoTrans, uplo: blas.Upper, diag: blas.NonUnit, side: blas.Left,
		kl: pick(rng, 0, 1, 3, 50), ku: pick(rng, 0, 2, 5), k: pick(rng, 0, 1, 4, 135), count: rng.IntN(4), alpha: 1, beta: 1,
		h: [4]complex128{draw[T](rng), draw[T](rng), draw[T](rng), draw[T](rng)}, flag: blas.RotationFlag(number%4 - 2),
	}
	sizes := []int{0, 1, 2, 3, 5, 8, 13, 33}
	if number%8 == 3 { // more than one block of a triangular solve, and tile of a product
		sizes = []int{1, 7, 130, 150}
		if slices.ContainsFunc(r.Params, func(p table.Param) bool { return p.Kind == table.Vector }) {
			sizes = []int{1, 130, 390}
		}
	}
	for _, letter := range []byte("mnkf") {
		c.dims[letter] = pick(rng, sizes...)
	}
	choose := func(choices int) (choice int) {
		choice, number = number%choices, number/choices
		return choice
	}
	for _, p := range r.Params {
		switch p.Name {
		case "layout":
			c.layout += blas.Layout(choose(2))
		case "trans":
			c.trans += blas.Transpose(choose(3))
		case "uplo":
			c.uplo += blas.Uplo(choose(2))
		case "diag":
			c.diag += blas.Diag(choose(2))
		case "side":
			c.side += blas.Side(choose(2))
		case "alpha":
			c.alpha = c.scalar(p)
		case "beta":
			c.beta = c.scalar(p)
		case "window":
			c.drawWindow()
		}
	}
	c.dims['s'] = c.dims[map[blas.Side]byte{blas.Left: 'm', blas.Right: 'n'}[c.side]]
	for _, p := range r.Params {
		if p.Kind.IsView() {
			c.arguments = append(c.arguments, c.newArgument(p))
		}
	}
	return c
}

func (c *trial[T]) scalar(p table.Param) complex128 {
	v := draw[T](c.rng)
	if p.Kind == table.RealScalar {
		v = complex(real(v), 0)
	}
	return pick(c.rng, v, v, v, 0, 1)
}

func (c *trial[T]) drawWindow() {
	n := c.rng.IntN
	w := blas.Window{
		Mode: pick(c.rng, 0, blas.CrossCorrelation, blas.Convolution), Channels: n(4), Height: 5 + n(5), Width: 5 + n(6),
		KernelHeight: 1 + n(3), KernelWidth: 1 + n(3), PadHeight: n(4), PadWidth: n(3),
		StrideHeight: n(4), StrideWidth: n(3), DilationHeight: n(3), DilationWidth: n(3),
	}
	height, width := w.Output()
	c.window, c.dims['f'] = w, min(c.dims['f'], 9)
	c.dims['c'], c.dims['p'], c.dims['q'] = w.Channels, w.Height*w.Width, height*width
	c.dims['t'], c.dims['i'], c.dims['o'] = w.Channels*w.KernelHeight*w.KernelWidth, c.count*w.Channels, c.count*c.dims['f']
}

// newArgument lays a matrix out. What its routine must not read stays NaN.
func (c *trial[T]) newArgument(p table.Param) *argument[T] {
	// The BLAS's naming tells the form of the special matrix: S, H, T or G.
	form := byte('G')
	updates := strings.Contains(c.name[2:], "r")
	if among(c.name[:2], "Sy Sb Sp He Hb Hp Tr Tb Tp") && (updates && p.Target || !updates && p.Name[0] == 'a') {
		form = c.name[0]
	}
	rows, cols := c.dims[p.Rows], c.dims[p.Cols]
	below, above := math.MaxInt, math.MaxInt
	a := &argument[T]{param: p, hermitian: form == 'H'}
	if p.Kind == table.BandArray || p.Kind == table.PackedArray {
		rows, cols = c.dims['n'], c.dims['n']
	}
	switch {
	case c.name == "Gbmv" && p.Name == "a":
		below, above, rows = c.kl, c.ku, c.dims['m']
		if c.trans != blas.NoTrans {
			rows, cols = cols, rows
		}
	case p.Kind == table.BandArray:
		below, above = c.k, c.k
	}
	if form != 'G' && c.uplo == blas.Upper {
		below = 0
	} else if form != 'G' {
		above = 0
	}
	unit := form == 'T' && c.diag == blas.Unit
	a.stored = func(i, j int) bool { return i-j <= below && j-i <= above && (i != j || !unit) }

	switch p.Kind {
	case table.Vector:
		a.array, cols = vectorArray[T](c.rng, rows), 1
	case table.BandArray:
		a.array = bandArray[T](c.rng, c.layout, rows, cols, below, above)
	case table.PackedArray:
		a.array = packedArray[T](c.rng, c.layout, c.uplo, rows)
	default:
		a.array = matrixArray[T](c.rng, rows, cols)
	}
	c.fill(a, form, rows, cols)
	return a
}

func (c *trial[T]) isRead(p table.Param) bool {
	switch {
	case !p.Target:
		return c.alpha != 0 || c.name == "Sdsdot"
	case among(c.name, "Trmm Trsm"):
		return c.alpha != 0
	}
	return c.beta != 0 && !among(c.name, "Copy Omatcopy Im2col Convgemm")
}

func (c *trial[T]) fill(a *argument[T], form byte, rows, cols int) {
	values := tabulate(rows, cols, func(i, j int) complex128 {
		if !a.stored(i, j) {
			return 0
		}
		v := draw[T](c.rng)
		if form == 'T' && i == j { // a dominant diagonal keeps a solve well-conditioned
			v = v/2 + 2
		} else if form == 'T' {
			v *= complex(2/float64(rows+2), 0)
		}
		v = core.Widen(core.Narrow[T](v))
		if c.isRead(a.param) {
			a.set(i, j, v)
		}
		return v
	})
	a.meaning = tabulate(rows, cols, func(i, j int) complex128 {
		switch {
		case i == j && form == 'H':
			return complex(real(values.at(i, j)), 0)
		case a.stored(i, j):
			return values.at(i, j)
		case i == j && form == 'T':
			return 1
		case form == 'S':
			return values.at(j, i)
		case form == 'H':
			return cmplx.Conj(values.at(j, i))
		}
		return 0
	})
}

// values uploads the matrices, and returns the arguments for function.
func (c *trial[T]) values(p tilemat.Place, function reflect.Type) (values []reflect.Value) {
	plain := map[string]any{
		"layout": c.layout, "trans": c.trans, "uplo": c.uplo, "diag": c.diag, "side": c.side,
		"kl": c.kl, "ku": c.ku, "k": c.k, "count": c.count, "window": c.window,
		"alpha": core.Narrow[T](c.alpha), "beta": core.Narrow[T](c.beta), "c": core.Narrow[T](c.h[0]), "s": core.Narrow[T](c.h[1]),
	}
	c.data = nil
	for i, param := range c.routine.Params {
		value := reflect.ValueOf(plain[param.Name])
		switch {
		case param.Kind.IsView():
			a := c.arguments[len(c.data)]
			c.data = append(c.data, a.upload(p))
			value = reflect.ValueOf(a.view(c.data[len(c.data)-1]))
		case param.Kind == table.RealScalar:
			value = reflect.ValueOf(real([]complex128{c.alpha, c.beta}[param.Slot])).Convert(function.In(i))
		case param.Kind == table.ModifiedRotation:
			value = reflect.New(function.In(i)).Elem()
			value.FieldByName("Flag").SetInt(int64(c.flag))
			for k, h := range c.h {
				value.FieldByName("H").Index(k).Set(reflect.ValueOf(core.Narrow[T](h)))
			}
		}
		values = append(values, value)
	}
	return values
}

func (c *trial[T]) String() string {
	return fmt.Sprintf("%s with m=%d n=%d k=%d %+v", c.name, c.dims['m'], c.dims['n'], c.dims['k'], c.settings)
}

// tolerance allows for a rounding at each step of the longest sum, and for two on storing.
func (c *trial[T]) tolerance(want dense) float64 {
	largest := 1.0
	for _, v := range want.values {
		largest = max(largest, cmplx.Abs(v))
	}
	steps := 8 + max(c.dims['m'], c.dims['n'], c.dims['k'], c.dims['t'])
	dtype := core.TypeOf[T]()
	return largest * (2*float64(steps)*dtype.Compute().Epsilon() + 2*dtype.Epsilon())
}

func (c *trial[T]) run(t *testing.T, dev *tilemat.Device, function reflect.Value) {
	t.Helper()
	scope := dev.NewScope()
	defer scope.Close()
	result := function.Call(c.values(scope, function.Type()))[0].Interface()
	if err, ok := result.(error); ok {
		t.Fatalf("%v: %v", c, err)
	}
	var meanings []dense
	for _, a := range c.arguments {
		meanings = append(meanings, a.meaning)
	}
	want := model(c.name, c.settings, meanings)
	if result != nil {
		c.checkResult(t, result, want[0])
	}
	for k, a := range c.arguments {
		slack := make([]float64, len(a.memory))
		if a.param.Target && want != nil {
			a.expect(want[0], slack, c.tolerance(want[0]))
			want = want[1:]
		}
		c.checkMemory(t, k, slack)
	}
}

// expect stores what the argument must become, and the error allowed at each position.
func (a *argument[T]) expect(want dense, slack []float64, tolerance float64) {
	for at, v := range want.values {
		if i, j := at/want.cols, at%want.cols; a.stored(i, j) {
			if i == j && a.hermitian {
				v = complex(real(v), 0)
			}
			a.set(i, j, v)
			slack[a.position(i, j)] = tolerance
		}
	}
}

func (c *trial[T]) checkMemory(t *testing.T, k int, slack []float64) {
	t.Helper()
	a := c.arguments[k]
	for at, got := range devicetest.Values(t, c.data[k]) {
		if !devicetest.Near(got, a.memory[at], slack[at]) {
			t.Fatalf("%v: element %d behind %s is %v, want %v ± %.3g", c, at, a.param.Name, got, a.memory[at], slack[at])
		}
	}
}

func (c *trial[T]) checkResult(t *testing.T, result any, want dense) {
	t.Helper()
	var got []complex128
	tolerance := c.tolerance(want)
	switch result := result.(type) {
	case *tilemat.Matrix[T]:
		got = devicetest.Values(t, result)
	case *tilemat.Matrix[float64]:
		got, tolerance = devicetest.Values(t, result), tolerance*0x1p-29
	case *tilemat.Matrix[int32]:
		got, tolerance = devicetest.Values(t, result), 0
	}
	if len(got) != 1 || !devicetest.Near(got[0], want.values[0], tolerance) {
		t.Fatalf("%v: got %v, want %v ± %.3g", c, got, want.values[0], tolerance)
	}
}

// combinations is the most that any routine's options have.
const combinations = 24

func testRoutines[T blas.Float](t *testing.T, dev *tilemat.Device) {
	dtype, all := core.TypeOf[T](), functions[T]()
	count := 3
	if drivertest.Full() {
		count = 4 * combinations
	} else if dev.Info().Backend == "cpu" && runtime.GOOS != "js" {
		count = combinations
	}
	for i, r := range table.Routines {
		name := strings.TrimPrefix(r.Name, "blas.")
		if (all[name] != nil) != (r.Types&(1<<dtype) != 0) {
			t.Errorf("the table and the tests disagree on whether %s takes %v", name, dtype)
		}
		// Neighbours in the table share kernels, so they share a type too.
		if all[name] == nil || strings.HasSuffix(name, "Batched") || !sampled(dev, dtype, r.Types, i/9) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			// A step that shares no factor with the options' counts varies them all.
			for n := range count {
				newTrial[T](r, 5*i+int(dtype)+7*n).run(t, dev, reflect.ValueOf(all[name]))
			}
		})
	}
}

// compilesSlowly reports whether tests should spare dev some kernels: a software
// GPU takes up to a second for each.
func compilesSlowly(dev *tilemat.Device) bool {
	return devicetest.Driver(dev).Info().Kind == driver.SoftwareGPU && !drivertest.Full()
}

// sampled reports whether a test that takes the given types runs with dtype. A
// device that compiles slowly gets one, which changes with the test's turn and
// with the back end.
func sampled(dev *tilemat.Device, dtype driver.DType, types table.Types, turn int) bool {
	if !compilesSlowly(dev) {
		return true
	}
	if dev.Info().Backend == "opencl" {
		turn += 2
	}
	if runtime.GOOS == "js" {
		turn += 3
	}
	for types&(1<<(turn%len(driver.DTypes))) == 0 {
		turn++
	}
	return int(dtype) == turn%len(driver.DTypes)
}

func TestRoutines(t *testing.T) {
	eachType(t, testRoutines[tilemat.Float16], testRoutines[float32], testRoutines[float64], testRoutines[complex64], testRoutines[complex128])
}

// eachType runs a test's five instances, from half to double complex, on each device.
func eachType(t *testing.T, tests ...func(*testing.T, *tilemat.Device)) {
	t.Helper()
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for i, name := range []string{"float16", "float32", "float64", "complex64", "complex128"} {
			t.Run(name, func(t *testing.T) { tests[i](t, dev) })
		}
	})
}
