package driver

// SparseProduct computes Dst = A·Src for a sparse A of a floating-point type. Values is a
// column with A's entries in the order of its Pattern, and all members share it. The
// three operands are Contiguous, and not conjugated.
type SparseProduct struct {
	Dst, Src, Values Operand
	Pattern          SparsePattern
}

// SparsePattern says where the entries of a sparse matrix lie, and how its product is divided.
//
// The entries are cut into blocks, each of which is one task of about equal work. A block
// has either whole rows, or one piece of a long row, which is a row that fits no block.
// Pieces are summed apart, and then added up.
type SparsePattern struct {
	// Tables is an Int32 column that starts its buffer. It has first the column of each
	// entry, and then three more tables, each of which has a last item that only ends the others.
	Tables Operand
	// From StartsAt on, it has the first entry of each row.
	StartsAt int
	// From BlocksAt on, it has three numbers for each block: the first row, the first
	// entry, and which of all the Pieces it is, or −1.
	BlocksAt, Blocks, Pieces int
	// From LongRowsAt on, it has two for each long row: the row, and its first piece.
	LongRowsAt, LongRows int
	// Longest is the most entries in a row.
	Longest int
}

// SparseBlock returns the most entries, and the most rows, in a block. That many products
// take half of the least workgroup memory that a GPU has.
func SparseBlock(t DType) int { return 8192 / max(t.Size(), 8) }

// NewSparsePattern divides compressed rows into blocks for values of type t. It appends
// the other tables to columns, and returns what the caller must upload as Tables.
func NewSparsePattern(t DType, starts, columns []int32) (p SparsePattern, tables []int32) {
	size, rows := SparseBlock(t), len(starts)-1
	var blocks, longRows []int32
	firstRow, firstEntry := -size, 0 // of the block that is being filled, which at first has no room
	for row := range rows {
		start, end := int(starts[row]), int(starts[row+1])
		p.Longest = max(p.Longest, end-start)
		if end-start > size {
			longRows = append(longRows, int32(row), int32(p.Pieces))
			for entry := start; entry < end; entry += size {
				blocks = append(blocks, int32(row), int32(entry), int32(p.Pieces))
				p.Pieces++
			}
			firstRow = -size
		} else if row-firstRow >= size || end-firstEntry > size {
			firstRow, firstEntry = row, start
			blocks = append(blocks, int32(row), int32(start), -1)
		}
	}
	p.Blocks, p.LongRows = len(blocks)/3, len(longRows)/2
	tables = columns
	p.StartsAt, tables = len(tables), append(tables, starts...)
	p.BlocksAt, tables = len(tables), append(append(tables, blocks...), int32(rows), starts[rows], -1)
	p.LongRowsAt, tables = len(tables), append(append(tables, longRows...), int32(rows), int32(p.Pieces))
	return p, tables
}

// Name implements Op.
func (*SparseProduct) Name() string { return "sparse product" }

// Cost implements Op.
func (*SparseProduct) Cost() float64 { return singlePass }

// Bytes implements Op.
func (s *SparseProduct) Bytes() int64 {
	return (s.Dst.bytes() + s.Src.bytes() + s.Values.bytes() + 4*int64(s.Pattern.BlocksAt)) * int64(s.Dst.Members())
}

// CGStep is all of a step of conjugate gradients but for its product, Q = A·P:
//
//	α = ρ/(P·Q)    R −= α·Q    Z = Weights∘R    β = (R·Z)/ρ    X += α·P    P = Z + β·P
//
// It then stores the State. The step is taken only if the last α is not 0, ρ and P·Q are
// positive, the new α is finite, and Least < R·R < Most. Otherwise it only sets α to 0,
// so that no later step is taken either.
//
// The operands are single Contiguous columns, all Float32 or all Float64. The vectors are
// not empty. Weights may be without a buffer, and then Z is R.
type CGStep struct {
	X, R, P, Q, Weights Operand
	State               Operand
	Least, Most         float64
}

// The rows of a CGStep's State.
const (
	CGAlpha   = iota // the last α
	CGRho            // ρ = R·Z
	CGSquares        // R·R
	CGSteps          // the count of steps taken
	CGStateRows
)

// Name implements Op.
func (*CGStep) Name() string { return "CG step" }

// Cost implements Op.
func (*CGStep) Cost() float64 { return singlePass }

// Bytes implements Op.
func (s *CGStep) Bytes() int64 { return 7*s.X.bytes() + s.Weights.bytes() }
