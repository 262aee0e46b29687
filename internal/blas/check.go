package blas

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// checker checks arguments against their routine's parameters. It compares sizes in
// floating point wherever a wild argument could wrap an integer around.
type checker struct {
	*Args
	call    *core.Call
	routine *Routine
	dtype   driver.DType
	// dims has, for each letter, its value and the parameter that gave it.
	dims    [26]dimension
	batched bool
}

type dimension struct {
	value int
	from  *Param
}

func (k *checker) dim(letter byte) *dimension {
	if letter == 's' {
		letter = 'm'
		if k.Ints[SideArg] == Right {
			letter = 'n'
		}
	}
	return &k.dims[letter-'a']
}

func (k *checker) check(matrices Matrices) {
	params := k.routine.Params
	for i := 0; i < len(params) && k.call.OK(); i++ {
		if p := &params[i]; p.Kind.IsView() {
			k.takeView(p, matrices[p.Slot])
		} else {
			k.checkValue(p)
		}
	}
	// These depend on dimensions that later parameters give.
	for i := 0; i < len(params) && k.call.OK(); i++ {
		switch p := &params[i]; p.Kind {
		case BandArray:
			k.checkBand(p)
		case PackedArray:
			k.checkPacked(p)
		case Stride:
			k.checkBatch(p, p.Slot-StrideA)
		case OffsetList:
			k.checkBatch(p, p.Slot)
		default:
		}
	}
}

// CheckOption fails op unless value is one of the option in a slot of Ints.
func CheckOption(op *core.Call, name string, slot uint8, value int) {
	first, last := RowMajor+10*int(slot), ColMajor+10*int(slot)
	if slot == TransArg {
		last = ConjTrans
	}
	if value < first || value > last {
		want := [...]string{"RowMajor or ColMajor", "NoTrans, Trans or ConjTrans", "Upper or Lower", "NonUnit or Unit", "Left or Right"}
		op.Failf(core.ErrArgument, "%s is %d, and must be %s (%d to %d)", name, value, want[slot], first, last)
	}
}

// checkRange fails op unless value lies between least and the most that kernels can index.
func checkRange(op *core.Call, name string, value, least int) {
	if value < least || value > driver.MaxElements {
		op.Failf(core.ErrArgument, "%s is %d, and must be from %d to %d", name, value, least, driver.MaxElements)
	}
}

func (k *checker) checkValue(p *Param) {
	switch p.Kind {
	case Option:
		CheckOption(k.call, p.Name, p.Slot, k.Ints[p.Slot])
	case Count:
		checkRange(k.call, p.Name, k.Ints[p.Slot], 0)
	case Scalar, RealScalar:
		k.checkScalar(p, k.Scalars[p.Slot])
	case ScalarList:
		k.checkListLength(p, len(k.ScalarLists[p.Slot]))
		for _, v := range k.ScalarLists[p.Slot] {
			k.checkScalar(p, v)
		}
	case OffsetList:
		k.checkListLength(p, len(k.Offsets[p.Slot]))
	case Geometry:
		k.checkWindow(p)
	case ModifiedRotation:
		if flag := k.Ints[Flag]; flag < IdentityFlag || flag > DiagonalFlag {
			k.call.Failf(core.ErrArgument, "the flag of %s is %d, and must be from -2 to 1", p.Name, flag)
		}
	default:
	}
}

func (k *checker) checkScalar(p *Param, v complex128) {
	if imag(v) != 0 && (p.Kind == RealScalar || !k.dtype.IsComplex()) {
		k.call.Failf(core.ErrType, "%s is %v, and must be real", p.Name, v)
	}
}

func (k *checker) takeView(p *Param, m *core.Matrix) {
	o := &k.Views[p.Slot]
	k.call.RefuseBatch(m, "the BLAS takes one Member at a time, and the methods of a matrix, such as Gemm and Axpby, take them all")
	if p.Target {
		*o = k.call.Output(m)
	} else {
		*o = k.call.Input(m)
	}
	switch {
	case !k.call.OK():
		k.call.NameArgument(p.Name)
		return
	case k.routine.Types&(1<<o.Type) == 0:
		k.call.Failf(driver.ErrUnsupported, "%s is %v, for which the routine is not defined", p.Name, o.Type)
	case o.Type != k.dtype:
		k.call.Failf(core.ErrType, "%s is %v, and the other matrices are %v", p.Name, o.Type, k.dtype)
	case p.Kind == Vector || p.Kind == PackedArray:
		k.makeColumn(p, o)
	}
	if p.Kind == Vector || p.Kind == Matrix {
		k.bind(p, p.Rows, o.Rows, "rows")
	}
	if p.Kind == Matrix {
		k.bind(p, p.Cols, o.Cols, "columns")
	}
}

func (k *checker) makeColumn(p *Param, o *driver.Operand) {
	switch {
	case o.Cols == 1:
	case o.Rows == 1:
		*o = o.T()
	case o.Rows == 0 && o.Cols == 0:
		o.Cols = 1
	default:
		k.call.Failf(core.ErrShape, "%s is %s, and must be one row or one column", p.Name, core.ShapeOf(*o))
	}
}

// bind gives a letter its value, or fails if it has another.
func (k *checker) bind(p *Param, letter byte, value int, unit string) {
	d := k.dim(letter)
	switch letter { // Convolutions stack a count of images, and of results.
	case 'i':
		*d = k.stacked('c')
	case 'o':
		*d = k.stacked('f')
	}
	switch {
	case d.from == nil:
		*d = dimension{value, p}
	case d.value == value:
	case d.from == p:
		k.call.Failf(core.ErrShape, "%s, and must be square", k.describe(p))
	case p.Kind == Matrix:
		k.call.Failf(core.ErrShape, "%s, and must have %d %s, as %s", k.describe(p), d.value, unit, k.describe(d.from))
	default:
		k.call.Failf(core.ErrShape, "%s has length %d, and must have %d, as %s", p.Name, value, d.value, k.describe(d.from))
	}
}

func (k *checker) stacked(letter byte) dimension {
	d := k.dim(letter)
	return dimension{int(min(float64(d.value)*float64(k.Ints[Batch]), driver.MaxElements)), &Param{Name: "count", Kind: Count, Slot: Batch}}
}

func (k *checker) checkListLength(p *Param, length int) {
	if d := k.dim('b'); d.from == nil {
		*d, k.Ints[Batch] = dimension{length, p}, length
	} else if d.value != length {
		k.call.Failf(core.ErrShape, "%s has length %d, and must have %d, as %s has", p.Name, length, d.value, d.from.Name)
	}
}

// describe says what an argument is, as a clause.
func (k *checker) describe(p *Param) string {
	switch p.Kind {
	case Vector, PackedArray:
		return driver.Sprintf("%s has length %d", p.Name, k.Views[p.Slot].Rows)
	case Matrix, BandArray:
		return p.Name + " is " + core.ShapeOf(k.Views[p.Slot])
	case Count:
		return driver.Sprintf("%s is %d", p.Name, k.Ints[p.Slot])
	default:
		return p.Name + " implies"
	}
}

func (k *checker) checkBand(p *Param) {
	rows, cols := k.dim('n').value, k.dim('n').value
	below, above, width := k.Ints[KL], k.Ints[KU], float64(k.Ints[K])+1
	if k.routine.Form == General {
		rows, width = k.dim('m').value, float64(below)+float64(above)+1
		if k.Ints[TransArg] != NoTrans {
			rows, cols = cols, rows
		}
	}
	array, format := k.Views[p.Slot], "%s, and must have at least %d rows and %d columns to hold the band by rows"
	if k.Ints[LayoutArg] == ColMajor {
		array, format = array.T(), "%s, and must have at least %d columns and %d rows to hold the band by columns"
		rows, cols, below = cols, rows, above
	}
	// Lines past the end of the band are empty, and need not exist.
	lines := cols + min(rows-cols, below)
	if min(rows, cols) > 0 && (array.Rows < lines || float64(array.Cols) < width) {
		k.call.Failf(core.ErrShape, format, k.describe(p), lines, int64(width))
	}
}

func (k *checker) checkPacked(p *Param) {
	n := int64(k.dim('n').value)
	if want := n * (n + 1) / 2; int64(k.Views[p.Slot].Rows) < want {
		k.call.Failf(core.ErrShape, "%s, and must have at least %d to hold a triangle of order %d", k.describe(p), want, n)
	}
}

func (k *checker) checkWindow(p *Param) {
	w := k.Window
	if w.Mode == 0 {
		w.Mode = CrossCorrelation
	}
	if w.Mode != CrossCorrelation && w.Mode != Convolution {
		k.call.Failf(core.ErrArgument, "the window's mode is %d, and must be CrossCorrelation or Convolution (151 or 152)", w.Mode)
	}
	checkRange(k.call, "the window's count of channels", w.Channels, 0)
	padded := k.checkAxis(&w.Y, "height") * k.checkAxis(&w.X, "width")
	if !k.call.OK() {
		return
	}
	taps := float64(w.Y.Kernel) * float64(w.X.Kernel)
	if padded*taps*float64(max(w.Channels, 1)) > driver.MaxElements {
		k.call.Failf(driver.ErrTooLarge, "the window is too large: channels × padded pixels × taps is at most %d", driver.MaxElements)
		return
	}
	*k.dim('c'), *k.dim('p') = dimension{w.Channels, p}, dimension{w.pixels(), p}
	*k.dim('t'), *k.dim('q') = dimension{w.Channels * w.taps(), p}, dimension{w.positions(), p}
}

// checkAxis fills in the axis's defaults, and returns its padded size.
func (k *checker) checkAxis(a *Axis, name string) float64 {
	checkRange(k.call, "the window's "+name, a.Size, 1)
	checkRange(k.call, "the window's kernel "+name, a.Kernel, 1)
	checkRange(k.call, "the window's pad "+name, a.Pad, 0)
	checkRange(k.call, "the window's stride "+name, a.Stride, 0)
	checkRange(k.call, "the window's dilation "+name, a.Dilation, 0)
	a.Stride, a.Dilation = max(a.Stride, 1), max(a.Dilation, 1)
	padded := float64(a.Size) + 2*float64(a.Pad)
	if reach := float64(a.Dilation)*float64(a.Kernel-1) + 1; reach > padded {
		k.call.Failf(core.ErrArgument, "the window's kernel %s, dilated, is %d, and the padded image has only %d", name, int64(reach), int64(padded))
	}
	return padded
}
