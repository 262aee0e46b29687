package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// This file holds the small steps of the methods for batches. They scale and measure on the
// device, so that the host reads only a few numbers for each member.

// withMembers runs f with scratch that has so many members.
func (j *job) withMembers(count int, f func()) {
	before := j.Members
	j.Members = count
	f()
	j.Members = before
}

// membersAsRows returns the plain matrix that has a row for each member of a, which is contiguous.
func membersAsRows(a *view) *view {
	rows := driver.Dense(a.Buf, a.Type, a.Members(), a.Rows*a.Cols)
	rows.Offset, rows.RowStride, rows.Conj = a.Offset, a.BatchStride, a.Conj
	return &view{Operand: rows}
}

// gatherMembers returns the batch of the listed members of a.
func (j *job) gatherMembers(a *view, members []int) (some *view) {
	if a.BatchStride == 0 {
		return &view{Operand: a.Member(0)}
	}
	if !a.Contiguous() {
		a = j.result(a)
		defer j.Free(a)
	}
	j.withMembers(len(members), func() { some = j.output(a.Type, a.Rows, a.Cols) })
	j.gatherRowsInto(membersAsRows(some), membersAsRows(a), j.indices(members))
	return some
}

// uploadEach returns a batch of 1×1 with the given values.
func (j *job) uploadEach(t driver.DType, value func(member int) complex128) *view {
	requireHostMemory(j.Members)
	values := make([]complex128, j.Members)
	for i := range values {
		values[i] = value(i)
	}
	return j.uploadColumns(t, 1, values)
}

// uploadColumns returns a batch of columns of so many rows, whose values come one member after another.
func (j *job) uploadColumns(t driver.DType, rows int, values []complex128) *view {
	return &view{Operand: j.Upload(t, rows, j.Members, values).SubCols(0, 1).Batched(j.Members, rows)}
}

// readEach waits once, and returns the elements of each batch of vectors, one member after another.
func (j *job) readEach(vectors ...*view) (read []elements) {
	plain := make([]*view, len(vectors))
	for i, v := range vectors {
		o := v.Member(0)
		if o.Cols != 1 {
			o = o.T()
		}
		o.Cols, o.ColStride = j.Members, v.BatchStride
		plain[i] = &view{Operand: o}
	}
	j.withMembers(1, func() { read = j.readAll(plain...) })
	return read
}

// readNumbers is readEach for real numbers.
func (j *job) readNumbers(vectors ...*view) [][]float64 {
	numbers := make([][]float64, len(vectors))
	for i, read := range j.readEach(vectors...) {
		numbers[i] = read.realParts()
	}
	return numbers
}

// A formula appends an expression, given the values of its inputs.
type formula func(e *driver.Expr, in []driver.Value)

func (f formula) over(rows, cols int, inputs []*view) (e driver.Expr) {
	in := make([]driver.Value, len(inputs))
	for i, a := range inputs {
		in[i] = e.Load(a.Broadcast(rows, cols))
	}
	f(&e, in)
	return e
}

// store sets dst to f of the inputs, which are broadcast, and returns it.
func (j *job) store(dst *view, f formula, inputs ...*view) *view {
	j.Run(&driver.Map{Dst: dst.Operand, Expr: f.over(dst.Rows, dst.Cols, inputs)})
	j.throttle.Yield()
	return dst
}

// measure reduces f, which is real, of the inputs. They are broadcast to the shape of the first.
func (j *job) measure(kind driver.Reduction, axis driver.Axis, f formula, inputs ...*view) *view {
	a := inputs[0]
	rows, cols := 1, 1
	switch axis {
	case driver.PerRow:
		rows = a.Rows
	case driver.PerColumn:
		cols = a.Cols
	}
	dst := j.Alloc(a.Type.Real(), rows, cols)
	j.Run(&driver.Reduce{Dst: dst.Operand, Expr: f.over(a.Rows, a.Cols, inputs), Rows: a.Rows, Cols: a.Cols, Axis: axis, Kind: kind})
	j.throttle.Yield()
	return dst
}

func magnitudes(e *driver.Expr, in []driver.Value) { magnitude(e, in[0]) }

// maxima returns the largest magnitudes of a along an axis.
func (j *job) maxima(a *view, axis driver.Axis) *view {
	return j.measure(driver.Max, axis, magnitudes, a)
}

// minimum returns the least magnitude in a.
func (j *job) minimum(a *view) *view { return j.measure(driver.Min, driver.All, magnitudes, a) }

// nonzeroRange returns the least and the largest magnitude in a, where 0 counts as the largest.
func (j *job) nonzeroRange(a *view) (least, most *view) {
	most = j.maxima(a, driver.All)
	return j.measure(driver.Min, driver.All, func(e *driver.Expr, in []driver.Value) {
		size := magnitude(e, in[0])
		e.Apply(driver.Select, e.Apply(driver.Equal, size, e.Scalar(a.Type.Real(), 0)), in[1], size)
	}, a, most), most
}

// norms returns the 1-norm of each member.
func (j *job) norms(a *view) *view { return j.maxima(j.columnSums(a), driver.All) }

// normalizers returns the powers of 2 that bring the given magnitudes to between 1 and 2.
func (j *job) normalizers(sizes *view) *view {
	return j.store(j.AllocLike(sizes), func(e *driver.Expr, in []driver.Value) { e.Apply(driver.Normalizer, in[0]) }, sizes)
}

// byReal appends v times or over a real factor, by parts, so that each is exact.
func byReal(e *driver.Expr, op driver.Opcode, v, factor driver.Value) driver.Value {
	t := e.Code[v].Type
	if !t.IsComplex() {
		return e.Apply(op, v, factor)
	}
	return e.Apply(driver.Complex, e.Apply(op, e.Convert(t.Real(), v), factor), e.Apply(op, e.Apply(driver.Imag, v), factor))
}

// byReals is byReal for each of the factors in turn.
func byReals(e *driver.Expr, op driver.Opcode, v driver.Value, factors []driver.Value) driver.Value {
	for _, factor := range factors {
		v = byReal(e, op, v, factor)
	}
	return v
}

// rescale sets dst to a times, or over, each of the real factors in turn.
func (j *job) rescale(dst *view, op driver.Opcode, a *view, factors ...*view) *view {
	return j.store(dst, func(e *driver.Expr, in []driver.Value) {
		byReals(e, op, in[0], in[1:])
	}, append([]*view{a}, factors...)...)
}

// finiteTimes sets dst to a times the real factors, with 0 for what is not finite. The steps of
// the factorizations need finite values, even in a member whose result is thrown away.
func (j *job) finiteTimes(dst, a *view, factors ...*view) *view {
	return j.store(dst, func(e *driver.Expr, in []driver.Value) {
		v := byReals(e, driver.Mul, in[0], in[1:])
		e.Apply(driver.Select, e.Apply(driver.IsFinite, v), v, e.Scalar(a.Type, 0))
	}, append([]*view{a}, factors...)...)
}

// normalized is a batch whose members are scaled to near 1.
type normalized struct {
	// w is the batch times scale. largest has the largest magnitude of each member before that.
	w, scale, largest *view
}

func (j *job) normalizeMembers(a *view) normalized {
	n := normalized{largest: j.maxima(a, driver.All)}
	n.scale = j.normalizers(n.largest)
	n.w = j.finiteTimes(j.AllocLike(a), a, n.scale)
	return n
}

// requireFiniteMembers returns the verdicts, but with NotFinite where a member of any of the
// batches is not finite, and has no other fault.
func (j *job) requireFiniteMembers(v verdicts, batches ...*view) verdicts {
	var maxima []*view
	for _, a := range batches {
		if !isEmpty(a) {
			maxima = append(maxima, j.maxima(a, driver.All))
		}
	}
	read := j.readNumbers(maxima...)
	return j.judge(func(i int) driver.Verdict {
		for _, sizes := range read {
			if !finite(sizes[i]) && v.of(i).HasAnswer() {
				return driver.NotFinite
			}
		}
		return v.of(i)
	})
}

// judgeResults returns the verdicts, but NotFinite for a member whose input has such maxima, and
// Undecided for one whose result is not finite: more care may avoid an overflow.
func (j *job) judgeResults(v verdicts, inputMaxima, result *view) verdicts {
	read := j.readNumbers(j.maxima(inputMaxima, driver.All), j.maxima(result, driver.All))
	return j.judge(func(i int) driver.Verdict {
		switch {
		case !finite(read[0][i]):
			return driver.NotFinite
		case !finite(read[1][i]) && v.of(i).HasAnswer():
			return driver.Undecided
		}
		return v.of(i)
	})
}

// moderate reports whether magnitudes are 0, or so far within range that a product of three is too.
func moderate(t driver.DType, sizes ...float64) bool {
	limit := math.Ldexp(1, maxExponent(t)/3)
	for _, x := range sizes {
		if x != 0 && !(x*limit >= 1 && x <= limit) {
			return false
		}
	}
	return true
}

// isUneven reports whether the least and the largest of some magnitudes are as in different units.
func isUneven(least, most float64) bool { return least*(1<<unevenSpan) <= most && most > 0 }

// blocked returns method, but for members that the CPU factors faster one at a time.
func (j *job) blocked(method batchMethod) batchMethod {
	return func(inputs, results []*view) verdicts {
		if j.Blocked(&view{Operand: inputs[0].Member(0)}) {
			return nil
		}
		return method(inputs, results)
	}
}
