package drivertest

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

// Layout says how an operand lies in memory.
type Layout struct {
	ColMajor bool
	// Skew is the count of elements by which the operand misses a 16-byte
	// boundary, and Pad that of the unused ones after each row or column.
	Skew, Pad int
	// Gap is the count of unused elements between neighbours in a row or column.
	Gap int
	// FlipRows and FlipCols make a stride negative.
	FlipRows, FlipCols bool
	// Repeat makes the operand a single matrix, which all members of a batch share.
	Repeat  bool
	Conj    bool
	Storage *driver.Storage
	// Buffer is 0, 1 or 2; operands of the same number share a buffer if
	// Product.Shared is set.
	Buffer int
}

// Product describes a Gemm to check against naive loops. All memory that it must
// not read holds NaN, and all that it must not write is compared afterwards.
type Product struct {
	Type        driver.DType
	M, N, K     int
	Batch       int
	A, B, C     Layout
	Alpha, Beta complex128
	Shared      bool
	// Table reverses the batches of A and gives each product its own scalars.
	Table bool
	// Plant overwrites elements of the first A.
	Plant map[[2]int]complex128
}

func (p Product) String() string {
	type plain Product
	return fmt.Sprintf("%+v, stored as %+v, %+v and %+v", plain(p), p.A.Storage, p.B.Storage, p.C.Storage)
}

// canary is the count of unused elements on each side of an operand.
const canary = 16

// place appends room for an operand to s.
func (l Layout) place(s *Shadow, rows, cols, batch int) driver.Operand {
	o := driver.Operand{Type: s.Type, Rows: rows, Cols: cols, Conj: l.Conj && s.Type.IsComplex(), Storage: l.Storage}
	o.Offset = (len(s.Values)+canary+7)/8*8 + l.Skew
	o.ColStride = 1 + l.Gap
	o.RowStride = cols*o.ColStride + l.Pad
	size := rows * o.RowStride
	if l.ColMajor {
		o.RowStride = 1 + l.Gap
		o.ColStride = rows*o.RowStride + l.Pad
		size = cols * o.ColStride
	}
	if st := l.Storage; st != nil && (st.RowTri != 0 || st.ColTri != 0) {
		o.RowStride, o.ColStride = packedStride(st.RowTri, rows), packedStride(st.ColTri, cols)
	}
	if !l.Repeat {
		o = o.Batched(batch, size)
	}
	unused := complex(math.NaN(), 0)
	if s.Type == driver.Int32 {
		unused = 123456789
	}
	s.Values = append(s.Values, slices.Repeat([]complex128{unused}, o.Offset+batch*size+canary-len(s.Values))...)
	if l.FlipRows && rows > 0 {
		o.Offset, o.RowStride = o.Index(rows-1, 0), -o.RowStride
	}
	if l.FlipCols && cols > 0 {
		o.Offset, o.ColStride = o.Index(0, cols-1), -o.ColStride
	}
	return o
}

// packedStride is the stride that goes with one of Storage's triangular terms.
func packedStride(tri, order int) int { return [...]int{order, 1, 0}[tri+1] }

// draw returns a value that its type holds exactly. It has all the type's
// digits, so that arithmetic in a narrower one shows.
func draw(rng *rand.Rand, t driver.DType) complex128 {
	part := func() float64 {
		if t == driver.Int32 {
			return float64(rng.IntN(1<<16) - 1<<15)
		}
		return math.Round((2*rng.Float64()-1)/t.Epsilon()) * t.Epsilon()
	}
	if t.IsComplex() {
		return complex(part(), part())
	}
	return complex(part(), 0)
}

func (s *Shadow) randomize(rng *rand.Rand, o *driver.Operand, batches int) {
	for at := range batches * o.Rows {
		batch, i := at/o.Rows, at%o.Rows
		for j := range o.Cols {
			if Stored(o, i, j) {
				s.Values[o.Index(i, j)+batch*o.BatchStride] = draw(rng, s.Type)
			}
		}
	}
}

// productRun is a Product laid out in memory. Its arrays are in the order A, B, C.
type productRun struct {
	Product
	operands [3]driver.Operand
	memory   [3]*Shadow
}

// Check runs the product on dev and fails the test if its result is wrong.
func (p Product) Check(tb testing.TB, dev driver.Device) {
	tb.Helper()
	r := p.layOut()
	buffers := map[*Shadow]driver.Buffer{}
	upload := func(s *Shadow) driver.Buffer {
		if buffers[s] == nil {
			buffers[s] = s.Upload(tb, dev)
		}
		return buffers[s]
	}
	defer func() {
		for _, buf := range buffers {
			dev.Free(buf)
		}
	}()
	for i := range r.operands {
		r.operands[i].Buf = upload(r.memory[i])
	}
	op := &driver.Gemm{A: r.operands[0], B: r.operands[1], C: r.operands[2], Alpha: p.Alpha, Beta: p.Beta}
	if p.Table {
		offsets, scalars := r.table()
		op.Table = &driver.GemmTable{
			Offsets: driver.Dense(upload(offsets), offsets.Type, r.Batch, 3),
			Scalars: driver.Dense(upload(scalars), scalars.Type, r.Batch, 2),
		}
		op.Alpha, op.Beta = 0, 0
		op.A.BatchStride, op.B.BatchStride, op.C.BatchStride = 0, 0, 0
	}
	if err := dev.Run(op, nil); err != nil {
		tb.Fatalf("%v: %v", p, err)
	}
	got := Download(tb, dev, op.C.Buf, p.Type, len(r.memory[2].Values))
	slack := r.reference()
	for at, want := range r.memory[2].Values {
		if !within(got.Values[at], want, slack[at]) {
			tb.Fatalf("%v: element %d of the buffer (C starts at %d) is %v, want %v ± %.3g",
				p, at, op.C.Offset, got.Values[at], want, slack[at])
		}
	}
}

func (p Product) layOut() *productRun {
	r := &productRun{Product: p}
	r.Batch = max(p.Batch, 1)
	rng := rand.New(rand.NewPCG(uint64(p.M<<16+p.N), uint64(p.K)))
	pool := [3]Shadow{{Type: p.Type}, {Type: p.Type}, {Type: p.Type}}
	shapes := [3][2]int{{p.M, p.K}, {p.K, p.N}, {p.M, p.N}}
	for i, l := range [3]Layout{p.A, p.B, p.C} {
		r.memory[i] = &pool[i]
		if p.Shared {
			r.memory[i] = &pool[l.Buffer]
		}
		r.operands[i] = l.place(r.memory[i], shapes[i][0], shapes[i][1], r.Batch)
		if read := i < 2 && p.Alpha != 0 || i == 2 && p.Beta != 0; read {
			r.memory[i].randomize(rng, &r.operands[i], r.Batch)
		}
	}
	for at, v := range p.Plant {
		r.memory[0].Set(&r.operands[0], 0, at[0], at[1], v)
	}
	return r
}

// entry returns the batch of A and the scalars that one product uses.
func (r *productRun) entry(batch int) (batchOfA int, alpha, beta complex128) {
	if !r.Table {
		return batch, r.Alpha, r.Beta
	}
	return r.Batch - 1 - batch, r.Alpha * complex(float64((batch+1)%3), 0), r.Beta * complex(float64(batch%2), 0)
}

func (r *productRun) table() (offsets, scalars *Shadow) {
	offsets, scalars = &Shadow{Type: driver.Int32}, &Shadow{Type: r.Type.Compute()}
	for batch := range r.Batch {
		batchOfA, alpha, beta := r.entry(batch)
		for i, b := range [3]int{batchOfA, batch, batch} {
			offsets.Values = append(offsets.Values, complex(float64(b*r.operands[i].BatchStride), 0))
		}
		scalars.Values = append(scalars.Values, alpha, beta)
	}
	return offsets, scalars
}

// reference computes the product in the shadow of C, and returns the error
// allowed at each position there.
func (r *productRun) reference() (slack []float64) {
	c, out := &r.operands[2], r.memory[2]
	slack = make([]float64, len(out.Values))
	// Rounding errors of either sign add up as a random walk does.
	relative := (8 + math.Sqrt(float64(r.K))) * r.Type.Compute().Epsilon()
	for batch := range r.Batch {
		batchOfA, alpha, beta := r.entry(batch)
		rows, cols := r.memory[0].rows(r.operands[0], batchOfA), r.memory[1].rows(r.operands[1].T(), batch)
		for at := range r.M * r.N {
			i, j := at/r.N, at%r.N
			if !Stored(c, i, j) {
				continue
			}
			var v complex128
			var size float64
			if alpha != 0 {
				v, size = r.dot(rows[i], cols[j])
				v, size = r.times(alpha, v), size*cmplx.Abs(alpha)
			}
			if beta != 0 {
				old := r.times(beta, out.At(c, batch, i, j))
				v, size = v+old, size+cmplx.Abs(old)
			}
			if r.Type == driver.Int32 {
				v = complex(float64(int32(int64(real(v)))), 0)
			}
			allowed := relative * size
			if r.Type == driver.Float16 {
				allowed += r.Type.Epsilon()/2*(cmplx.Abs(v)+allowed) + 0x1p-24
			}
			slack[out.Set(c, batch, i, j, v)] = allowed
		}
	}
	return slack
}

func (s *Shadow) rows(o driver.Operand, batch int) [][]complex128 {
	rows := make([][]complex128, o.Rows)
	for i := range rows {
		rows[i] = make([]complex128, o.Cols)
		for j := range rows[i] {
			rows[i][j] = s.At(&o, batch, i, j)
		}
	}
	return rows
}

// dot returns Σxy and a bound on Σ|xy|.
func (r *productRun) dot(x, y []complex128) (sum complex128, size float64) {
	for k := range x {
		term := r.times(x[k], y[k])
		sum += term
		size += math.Abs(real(term)) + math.Abs(imag(term))
	}
	return sum, size
}

// times keeps a real infinity from making an imaginary NaN.
func (r *productRun) times(x, y complex128) complex128 {
	if r.Type.IsComplex() {
		return x * y
	}
	return complex(real(x)*real(y), 0)
}

func within(got, want complex128, slack float64) bool {
	switch {
	case math.IsNaN(real(want)):
		return math.IsNaN(real(got))
	case got == want:
		return true
	}
	return !cmplx.IsInf(want) && cmplx.Abs(got-want) <= slack
}
