package driver

// Small solves the whole of a small problem for each member, and stores the member's
// [Verdict] in the 1×1 Int32 Status. One member never affects another.
//
// A and B are any views without a Storage, are not empty, and may hold any values. They
// are of one type, real or complex, single or double, which the results have too unless
// their method says otherwise. The results have no Storage, and Conj is not set. They hold
// any values unless the verdict has an answer.
//
// A GPU takes only the sizes for which shaders.FitsSmall holds.
type Small struct {
	Method  SmallMethod
	A, B    Operand
	Results [3]Operand
	Status  Operand
	// Triangle is the part of A that SmallCholesky and SmallEigh read.
	Triangle Triangle
}

// SmallMethod is the problem of a [Small].
type SmallMethod uint8

// The methods, with their results. A is m×n, and k is min(m, n). It is square for all but
// SmallQR and SmallSVD. Only SmallSolve has a B.
const (
	// SmallSolve gives the X with A·X = B.
	SmallSolve SmallMethod = iota
	// SmallInverse gives A⁻¹.
	SmallInverse
	// SmallDeterminant gives three 1×1 results: the determinant, its sign or phase, and the
	// logarithm of its magnitude. Those of a singular A are 0, 0 and −Inf.
	SmallDeterminant
	// SmallLU gives the Int32 column whose element i is the row of A that row i of L·U is, then L
	// with its unit diagonal, and U. It pivots as [LUPanel] does, and also takes a singular A.
	SmallLU
	// SmallCholesky gives L, with zeros above its diagonal.
	SmallCholesky
	// SmallQR gives the m×k Q, and the k×n R, whose diagonal is real and not negative.
	SmallQR
	// SmallEigh gives the ascending eigenvalues as a column, and the eigenvectors
	// unless the second result has no rows.
	SmallEigh
	// SmallSVD gives the descending singular values as a column, and the m×k U and the
	// n×k V unless the second result has no rows.
	SmallSVD
)

// Triangle names the part of a symmetric or Hermitian matrix that is read.
type Triangle int

// The parts. Each includes the diagonal, of which one triangle has only the real parts.
// Where both are read, their mean is used.
const (
	BothTriangles Triangle = iota
	LowerTriangle
	UpperTriangle
)

// Verdict says what became of one member of a batch.
type Verdict int32

// The verdicts. Any member may be Undecided. Each other verdict is what the solvers
// would find for the member alone.
const (
	// Solved comes with an answer that is finite, but for a determinant's.
	Solved Verdict = iota
	// Rescaled is Solved for a matrix whose rows or columns were first scaled alike.
	Rescaled
	// IllConditioned comes with an answer that may have no correct digit.
	IllConditioned
	// Undecided leaves the member to a method that takes more care.
	Undecided
	// NotFinite is for NaN or an infinity in an input, and for a result that overflows.
	NotFinite
	// Singular is for a pivot of 0 in a solve.
	Singular
	// NotDefinite is for a pivot of Cholesky's that is not positive.
	NotDefinite
	// NotSymmetric is for triangles that differ by more than rounding explains.
	NotSymmetric
)

// HasAnswer reports whether the results of a member with this verdict are to be used.
func (v Verdict) HasAnswer() bool { return v < Undecided }

// Name implements Op.
func (*Small) Name() string { return "small problem" }

// Cost implements Op.
func (s *Small) Cost() float64 {
	cost := ReflectCost * s.A.elements() * float64(min(s.A.Rows, s.A.Cols)+s.B.Cols)
	if s.Method >= SmallEigh { // which iterate
		cost *= 16
	}
	return cost
}

// Bytes implements Op.
func (s *Small) Bytes() int64 {
	bytes := s.A.bytes() + s.B.bytes() + s.Status.bytes()
	for i := range s.Results {
		bytes += s.Results[i].bytes()
	}
	return bytes * int64(s.Status.Members())
}
