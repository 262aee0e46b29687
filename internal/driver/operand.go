package driver

// Operand is a view of a buffer as a batch of matrices of one shape, its members.
// Most operands have one member. Element (i, j) of member b lies at
//
//	Offset + b·BatchStride + i·RowStride + j·ColStride
//
// counted in elements of Type. Strides may be negative; in a source they may be
// 0, which broadcasts.
type Operand struct {
	Buf                  Buffer
	Offset               int
	Rows, Cols           int
	RowStride, ColStride int
	BatchStride          int
	Type                 DType
	// Conj conjugates each value as it is read or written.
	Conj bool
	// Batch is the count of members, and 0 means 1: read it with Members. It is
	// an int32 so that it fits in the padding, as operands are copied often.
	Batch int32
	// Storage is nil for a general matrix. It is shared, and never changed.
	Storage *Storage
}

// Storage describes a triangular, banded, symmetric, Hermitian or packed operand.
//
// Only elements with Lo ≤ j−i ≤ Hi are stored, and no other is ever read or
// written. Band storage needs nothing more: it is a dense view with one stride
// shortened by 1.
type Storage struct {
	Lo, Hi int
	// Mirror says what an element that is not stored reads as.
	Mirror Mirror
	// Unit makes the diagonal read as 1, whether or not it is stored. It is
	// then never touched.
	Unit bool
	// RowTri and ColTri, each −1, 0 or 1, express packed storage: they add
	// RowTri·i(i+1)/2 + ColTri·j(j+1)/2 to an element's position.
	RowTri, ColTri int
}

// Unbounded as Hi, or its negative as Lo, leaves that side of a Storage whole.
const Unbounded = 1 << 30

// Mirror says how the elements of a matrix that are not stored follow from the rest.
type Mirror uint8

// The mirrors. The last two need a square operand.
const (
	// Zeros makes them 0. A product still treats them as absent where it can,
	// as the reference BLAS does, but may multiply by the 0.
	Zeros Mirror = iota
	// Symmetric makes (i, j) read as (j, i) if that is stored, and else as 0.
	Symmetric
	// Hermitian also conjugates it. The diagonal reads, and is written, with an
	// imaginary part of 0.
	Hermitian
)

// Dense returns the row-major view of the start of b.
func Dense(b Buffer, t DType, rows, cols int) Operand {
	return Operand{Buf: b, Type: t, Rows: rows, Cols: cols, RowStride: cols, ColStride: 1}
}

// Members returns the count of members, which is at least 1.
func (o *Operand) Members() int { return max(int(o.Batch), 1) }

// Batched returns a batch of count members that lie stride elements apart, the
// first of which is the first of o. The count is at least 1.
func (o Operand) Batched(count, stride int) Operand {
	if count == 1 {
		return o.Member(0)
	}
	o.Batch, o.BatchStride = int32(count), stride
	return o
}

// Member returns member b as a single matrix.
func (o Operand) Member(b int) Operand {
	o.Offset += b * o.BatchStride
	o.Batch, o.BatchStride = 0, 0
	return o
}

// Index returns the position of element (i, j) of the first member.
func (o *Operand) Index(i, j int) int {
	at := o.Offset + i*o.RowStride + j*o.ColStride
	if s := o.Storage; s != nil {
		at += s.RowTri*(i*(i+1)/2) + s.ColTri*(j*(j+1)/2)
	}
	return at
}

// T returns the transpose.
func (o Operand) T() Operand {
	o.Rows, o.Cols = o.Cols, o.Rows
	o.RowStride, o.ColStride = o.ColStride, o.RowStride
	if s := o.Storage; s != nil {
		o.Storage = &Storage{Lo: -s.Hi, Hi: -s.Lo, Mirror: s.Mirror, Unit: s.Unit, RowTri: s.ColTri, ColTri: s.RowTri}
	}
	return o
}

// H returns the conjugate transpose.
func (o Operand) H() Operand {
	o.Conj = o.Conj != o.Type.IsComplex()
	return o.T()
}

// Block returns the rows×cols block whose first element is (i, j).
//
// Off the diagonal (i ≠ j), a block of a mirrored or unit operand keeps only the
// stored elements, so it must not cross the diagonal.
func (o Operand) Block(i, j, rows, cols int) Operand {
	o.Offset = o.Index(i, j)
	o.Rows, o.Cols = rows, cols
	if o.Storage == nil {
		return o
	}
	s := *o.Storage
	o.RowStride += s.RowTri * i
	o.ColStride += s.ColTri * j
	if i != j {
		s.Lo, s.Hi = s.Lo+i-j, s.Hi+i-j
		s.Mirror, s.Unit = Zeros, false
	}
	o.Storage = &s
	if i != j && s.RowTri == 0 && s.ColTri == 0 && s.Lo <= 1-rows && s.Hi >= cols-1 {
		o.Storage = nil
	}
	return o
}

// Broadcast stretches each dimension of length 1 to rows×cols.
func (o Operand) Broadcast(rows, cols int) Operand {
	if o.Rows != rows {
		o.Rows, o.RowStride = rows, 0
	}
	if o.Cols != cols {
		o.Cols, o.ColStride = cols, 0
	}
	return o
}

// Contiguous reports whether a member's elements lie in row-major order with no gaps.
func (o *Operand) Contiguous() bool {
	return o.Storage == nil && (o.Cols <= 1 || o.ColStride == 1) && (o.Rows <= 1 || o.RowStride == o.Cols)
}
