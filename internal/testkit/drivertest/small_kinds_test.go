package drivertest

import (
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
)

// smallMember is one problem of a batch. The primitive gets a and b with their rows
// and columns scaled by powers of 2. The checks undo that, and so never overflow.
type smallMember struct {
	kind string
	a, b dense
	// Row i of A and B is scaled by 2^rowScale(i), and column j of A by 2^colScale(j).
	rowGrade, colGrade int
	// scale is a further exponent for A, and rightScale for B.
	scale, rightScale int

	// plain members must be Solved.
	plain bool
	// singular members give a pivot of exactly 0 in any arithmetic.
	singular bool
	// only, unless it is Solved, is the one verdict beside Undecided that is right.
	only driver.Verdict
	// mayOverflow and mayBeIndefinite allow a verdict that depends on rounding or on the size.
	mayOverflow, mayBeIndefinite bool
}

func (m *smallMember) rowScale(i int) int { return -m.rowGrade * i / max(1, len(m.a)-1) }
func (m *smallMember) colScale(j int) int { return -m.colGrade * j / max(1, m.a.cols()-1) }

// graded returns A but for its uniform scale.
func (m *smallMember) graded() dense {
	return m.a.scaled(func(i, j int) int { return m.rowScale(i) + m.colScale(j) })
}

func (m *smallMember) left() dense { return m.graded().scaled(func(_, _ int) int { return m.scale }) }

func (m *smallMember) right() dense {
	return m.b.scaled(func(i, _ int) int { return m.rowScale(i) + m.rightScale })
}

// smallSource makes the members for a case.
type smallSource struct {
	smallCase
	typ    driver.DType
	random func(i, j int) complex128
}

// withValues returns a random matrix that has these singular values, or eigenvalues if the method is Hermitian.
func (s *smallSource) withValues(value func(i int) float64) dense {
	k := min(s.rows, s.cols)
	u := newDense(k, s.rows, s.random).orthonormalized()
	scaled := u.adjoint().timesDiagonal(newDense(k, 1, func(i, _ int) complex128 { return complex(value(i), 0) }))
	if s.hermitian() {
		return scaled.times(u).hermitian()
	}
	return scaled.times(newDense(k, s.cols, s.random).orthonormalized())
}

// wellConditioned has values from 1 to 2.
func (s *smallSource) wellConditioned() dense {
	return s.withValues(func(i int) float64 { return 1.5 + real(s.random(i, 0))/2 })
}

func (s *smallSource) fromFormula(value func(i, j int) float64) dense {
	return newDense(s.rows, s.cols, func(i, j int) complex128 { return complex(value(i, j), 0) })
}

// planted is wellConditioned with x in the bottom left corner, and in its mirror image if the method is Hermitian.
func (s *smallSource) planted(x float64) dense {
	a := s.wellConditioned()
	if a[s.rows-1][0] = complex(x, 0); s.hermitian() {
		a[0][s.rows-1] = complex(x, 0)
	}
	return a
}

// members returns plain members with the hard kinds among them, rounded to the type.
func (s *smallSource) members() []smallMember {
	hard := s.hardMembers()
	if s.sharedA || s.sharedB {
		hard = nil
	}
	var members []smallMember
	for n := range max(len(hard), 5) {
		members = append(members, smallMember{kind: "plain", a: s.wellConditioned(), plain: true})
		members = append(members, hard[min(n, len(hard)):min(n+1, len(hard))]...)
	}
	for n := range members {
		m := &members[n]
		m.a = m.a.mapped(func(_, _ int, x complex128) complex128 {
			return complex(rounded(s.typ.Real(), real(x)), rounded(s.typ.Real(), imag(x)))
		})
		if m.b == nil {
			m.b = newDense(s.rows, max(s.rightSides, 1), s.random)
		}
		if s.sharedA {
			m.a = members[0].a
		}
		if s.sharedB {
			m.b = members[0].b
		}
	}
	return members
}

func (s *smallSource) hardMembers() []smallMember {
	least, greatest := exponents(s.typ)
	// The scales are even, as a Cholesky factor has half of one.
	digits := 2 * int(2-math.Log2(s.typ.Epsilon())/2)
	huge, tiny := greatest-1-digits, least+digits
	gap := s.cols / 2
	members := []smallMember{
		{kind: "zero", a: s.fromFormula(func(_, _ int) float64 { return 0 }), singular: true},
		{kind: "identity", a: s.fromFormula(func(i, j int) float64 { return float64(flagOf(i == j)) })},
		{kind: "a column of zeros", singular: true, a: s.wellConditioned().mapped(func(i, j int, x complex128) complex128 {
			return x * complex(float64(flagOf(j != gap && (i != gap || !s.hermitian()))), 0)
		})},
		{kind: "ones", a: s.fromFormula(func(_, _ int) float64 { return 1 }), singular: s.rows > 1},
		{kind: "rank 1", a: s.withValues(func(i int) float64 { return float64(flagOf(i == 0)) }), mayBeIndefinite: true},
		{kind: "repeated values", a: s.withValues(func(i int) float64 { return float64(1 + i%2) })},
		{kind: "falling values", a: s.withValues(func(i int) float64 { return math.Pow(s.typ.Epsilon(), float64(i)/float64(2*s.cols)) })},
		{kind: "Hilbert", a: s.fromFormula(func(i, j int) float64 { return 1 / float64(i+j+1) }), mayBeIndefinite: s.rows > 4},
		{kind: "huge", a: s.wellConditioned(), scale: huge, rightScale: huge},
		{kind: "tiny", a: s.wellConditioned(), scale: tiny, rightScale: tiny},
		{kind: "at overflow", a: s.fromFormula(func(i, j int) float64 { return float64(2+flagOf(i == j)) + 0.5 }),
			scale: greatest - 1, rightScale: greatest - 1, mayOverflow: s.method == driver.SmallQR || s.method >= driver.SmallEigh},
		{kind: "NaN", a: s.planted(notANumber), only: driver.NotFinite},
		{kind: "infinity", a: s.planted(-infinity), only: driver.NotFinite},
	}
	if s.hermitian() {
		return append(members, s.hermitianMembers(digits)...)
	}
	if s.method == driver.SmallSolve {
		spoilt := newDense(s.rows, s.rightSides, s.random)
		spoilt[s.rows-1][s.rightSides-1] = complex(infinity, 0)
		members = append(members,
			smallMember{kind: "infinity in B", a: s.wellConditioned(), b: spoilt, only: driver.NotFinite},
			smallMember{kind: "B of zeros", a: s.wellConditioned(), b: newDense(s.rows, s.rightSides, func(_, _ int) complex128 { return 0 })},
			smallMember{kind: "X overflows", a: s.wellConditioned(), scale: tiny, rightScale: huge, only: driver.NotFinite})
	}
	return append(members,
		smallMember{kind: "reversal", a: s.fromFormula(func(i, j int) float64 { return float64(flagOf(i+j == s.cols-1)) })},
		// Partial pivoting doubles the last column at each step.
		smallMember{kind: "pivot growth", a: s.fromFormula(func(i, j int) float64 {
			if j == s.cols-1 {
				return 1 - float64(i)/97
			}
			return float64(flagOf(i == j) - flagOf(i > j))
		})},
		smallMember{kind: "graded rows", a: s.wellConditioned(), rowGrade: digits + 8},
		smallMember{kind: "rising rows", a: s.wellConditioned(), rowGrade: -digits - 8},
		smallMember{kind: "graded columns", a: s.wellConditioned(), colGrade: digits + 8})
}

func (s *smallSource) hermitianMembers(digits int) []smallMember {
	indefinite := smallMember{kind: "indefinite", a: s.withValues(func(i int) float64 { return float64(2*i - 1) })}
	if s.method == driver.SmallCholesky {
		indefinite.only = driver.NotDefinite
	}
	members := []smallMember{indefinite, {kind: "graded", a: s.wellConditioned(), rowGrade: digits, colGrade: digits}}
	if s.triangle != driver.BothTriangles || s.rows == 1 {
		return members
	}
	skewed := func(by float64) dense {
		a := s.wellConditioned()
		a[s.rows-1][0] += complex(by, 0)
		return a
	}
	oneSided := s.wellConditioned()
	oneSided[0][s.rows-1] = complex(notANumber, 0)
	return append(members,
		smallMember{kind: "nearly symmetric", a: skewed(math.Sqrt(s.typ.Epsilon()) / 8)},
		smallMember{kind: "asymmetric", a: skewed(0.125), only: driver.NotSymmetric},
		smallMember{kind: "NaN above the diagonal", a: oneSided, only: driver.NotFinite})
}

// allowed returns the verdicts that the contract leaves for m, beside Undecided.
func (s *smallSource) allowed(m *smallMember) []driver.Verdict {
	solves := s.method == driver.SmallSolve || s.method == driver.SmallInverse
	switch {
	case m.only != driver.Solved:
		return []driver.Verdict{m.only}
	case m.singular && solves:
		return []driver.Verdict{driver.Singular}
	case m.singular && s.method == driver.SmallCholesky:
		return []driver.Verdict{driver.NotDefinite}
	case m.mayBeIndefinite && s.method == driver.SmallCholesky:
		return []driver.Verdict{driver.Solved, driver.NotDefinite}
	case m.mayOverflow:
		return []driver.Verdict{driver.Solved, driver.NotFinite}
	case s.method == driver.SmallDeterminant:
		return []driver.Verdict{driver.Solved, driver.Rescaled}
	case !solves:
		return []driver.Verdict{driver.Solved}
	}
	// Near 1/ε, estimates of the condition number may fall on either side.
	const doubt = 16
	good, bad := []driver.Verdict{driver.Solved, driver.Rescaled}, []driver.Verdict{driver.IllConditioned, driver.Singular}
	switch _, _, condition := m.a.eliminate(); {
	case condition*s.typ.Epsilon() < 1.0/doubt:
		return good
	case condition*s.typ.Epsilon() > doubt:
		return bad
	}
	return slices.Concat(good, bad)
}
