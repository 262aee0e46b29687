package driver

// Distances turns inner products into squared Euclidean distances, or their roots.
// Its operands are general, and all Float32 or all Float64.
//
// On entry Dst(i, j) is aᵢ·bⱼ, for the rows of A and B measured from any one point, and
// the columns SquaresA and SquaresB hold |aᵢ|² and |bⱼ|². The squared distance is then
// |aᵢ|² + |bⱼ|² − 2aᵢ·bⱼ. Unless that is finite and above Cancellation·(|aᵢ|² + |bⱼ|²),
// it is summed anew from the differences of the two rows.
type Distances struct {
	Dst, A, B          Operand
	SquaresA, SquaresB Operand
	Root               bool
}

// Cancellation lets a squared distance lose 7 bits before it is summed anew.
const Cancellation = 1.0 / 128

// Name implements Op.
func (*Distances) Name() string { return "distances" }

// Cost implements Op.
func (*Distances) Cost() float64 { return singlePass }

// Bytes implements Op.
func (d *Distances) Bytes() int64 { return 2 * d.Dst.bytes() * int64(d.Dst.Members()) }
