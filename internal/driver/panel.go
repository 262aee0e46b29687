package driver

// The steps that package linalg builds its factorizations from. Their operands
// have no Storage and, but for pivots, one type: real or complex, single or
// double. Their values are finite, and scaled so that the largest are near 1.
// Their columns are contiguous and Conj is not set, but that the A and X of a
// Reflect may also be the adjoints of such operands.

// The widest panels.
const (
	MaxLUPanel       = 128
	MaxCholeskyPanel = 256
)

// LUPanel factors the first Pivots.Rows columns of A from column Start on, a
// panel no wider than A is tall, as P·L·U with partial pivoting. U replaces the
// panel's upper triangle and L, without its unit diagonal, the rest.
//
// Step k takes as its pivot the first entry with the largest |re| + |im|, stores
// its row in the Int32 column Pivots, and swaps that row with row k across the
// whole of A. A pivot of 0 stays on the diagonal, and eliminates nothing.
type LUPanel struct {
	A, Pivots Operand
	Start     int
}

// CholeskyPanel takes a panel A no wider than it is tall, whose top square is
// the lower triangle of a Hermitian matrix, and stores the same columns of the
// Cholesky factor in L. Neither is touched above its diagonal.
//
// Where a pivot is not positive, its element on the diagonal of L is 0, and the
// columns from there on hold any values.
type CholeskyPanel struct {
	L, A Operand
}

// Reflect finds the Householder reflector H = I − v·vᴴ that takes the column X,
// which is not empty, to β·e₁, and replaces A by H·A. It stores v in the column
// V and β in the 1×1 Beta.
//
// β is −‖X‖ times the phase of X's first element (1 for 0), and vᴴ·v is 2. But
// where ‖X‖² is under Negligible, v is 0 and β is that first element.
type Reflect struct {
	A, X, V, Beta Operand
}

// QRPanel takes each column of A in turn, from its diagonal down, as the X of a [Reflect]
// of the columns to its right. A is no wider than it is tall. The vectors go in the columns
// of V, which is not touched above its diagonal, and the βs in the column Beta. A is left
// with R above its diagonal, and any values on and under it.
type QRPanel struct {
	A, V, Beta Operand
}

// Reflection returns the step for column j.
func (p *QRPanel) Reflection(j int) *Reflect {
	rows := p.A.Rows - j
	return &Reflect{
		A: p.A.Block(j, j+1, rows, p.A.Cols-j-1), X: p.A.Block(j, j, rows, 1),
		V: p.V.Block(j, j, rows, 1), Beta: p.Beta.Block(j, 0, 1, 1),
	}
}

// TridiagonalStep is one step of reducing a Hermitian matrix to tridiagonal form. A is
// square, of order 2 or more, and holds both triangles.
//
// First it finishes the step before, unless LastV has no rows: it replaces A by H·A·H,
// for H = I − v·vᴴ, given v in LastV and A·v in LastY. Beside the diagonal, the new first
// row and column are not stored.
//
// Then it finds the reflector of that column under the diagonal, and stores it in V and Beta
// as [Reflect] does; but a single element counts as negligible. In Y it stores the product of
// V with A less its first row and column.
type TridiagonalStep struct {
	A, LastV, LastY, V, Y, Beta Operand
}

// Negligible returns a sum of squares that is far below the rounding errors of
// values near 1, and far enough above underflow to be accurate.
func Negligible(t DType) float64 {
	if t.Real() == Float64 {
		return 0x1p-900
	}
	return 0x1p-90
}
