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

// Negligible returns a sum of squares that is far below the rounding errors of
// values near 1, and far enough above underflow to be accurate.
func Negligible(t DType) float64 {
	if t.Real() == Float64 {
		return 0x1p-900
	}
	return 0x1p-90
}
