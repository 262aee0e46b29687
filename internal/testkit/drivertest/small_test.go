package drivertest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders"
)

// Each case runs one batch, in which plain members alternate with the hard kinds
// of small_kinds_test.go. The checks of their results are in small_answers_test.go.

// smallSides are the orders of the square cases. Only the full suite has those over 21.
var smallSides = []int{1, 2, 3, 4, 7, 16, 21, 32, 47, 100}

// smallRectangles are the other shapes for QR and the SVD.
var smallRectangles = []shape{{3, 1}, {1, 4}, {4, 3}, {2, 3}, {16, 7}, {7, 16}}

// smallTypes has first those that a software GPU gets.
var smallTypes = []driver.DType{driver.Float32, driver.Complex64, driver.Float64, driver.Complex128}

// smallCase describes a driver.Small.
type smallCase struct {
	method driver.SmallMethod
	shape
	rightSides       int
	triangle         driver.Triangle
	noVectors        bool
	sharedA, sharedB bool
}

func (c smallCase) String() string {
	name := fmt.Sprintf("%dx%d", c.rows, c.cols)
	if c.rightSides > 0 {
		name += fmt.Sprintf("x%d", c.rightSides)
	}
	name += [...]string{driver.LowerTriangle: ",lower", driver.UpperTriangle: ",upper"}[c.triangle]
	switch {
	case c.noVectors:
		name += ",values"
	case c.sharedA:
		name += ",sharedA"
	case c.sharedB:
		name += ",sharedB"
	}
	return name
}

func (c smallCase) fits(info *driver.Info, typ driver.DType) bool {
	op := &driver.Small{Method: c.method, A: driver.Dense(nil, typ, c.rows, c.cols), B: driver.Dense(nil, typ, c.rows, c.rightSides)}
	return info.Kind == driver.CPU || shaders.FitsSmall(info, op)
}

func (c smallCase) hermitian() bool {
	return c.method == driver.SmallCholesky || c.method == driver.SmallEigh
}

func (c smallCase) resultShapes() []shape {
	m, n, k := c.rows, c.cols, min(c.rows, c.cols)
	shapes := [...][]shape{
		driver.SmallSolve:       {{n, c.rightSides}},
		driver.SmallInverse:     {{n, n}},
		driver.SmallDeterminant: {{1, 1}, {1, 1}, {1, 1}},
		driver.SmallLU:          {{n, 1}, {n, n}, {n, n}},
		driver.SmallCholesky:    {{n, n}},
		driver.SmallQR:          {{m, k}, {k, n}},
		driver.SmallEigh:        {{n, 1}, {n, n}},
		driver.SmallSVD:         {{k, 1}, {m, k}, {n, k}},
	}[c.method]
	if c.noVectors {
		return shapes[:1]
	}
	return shapes
}

// squares returns each case in each of the smallSides.
func squares(cases ...smallCase) (all []smallCase) {
	for _, n := range smallSides {
		for _, c := range cases {
			c.shape = shape{n, n}
			all = append(all, c)
		}
	}
	return all
}

// anyShapes is squares with the smallRectangles too.
func anyShapes(cases ...smallCase) []smallCase {
	all := squares(cases...)
	for _, s := range smallRectangles {
		for _, c := range cases {
			c.shape = s
			all = append(all, c)
		}
	}
	return all
}

func TestSmallSolve(t *testing.T) {
	testSmall(t, driver.SmallSolve, squares(smallCase{rightSides: 1}, smallCase{rightSides: 3},
		smallCase{rightSides: 3, sharedA: true}, smallCase{rightSides: 1, sharedB: true}))
}

func TestSmallInverse(t *testing.T)     { testSmall(t, driver.SmallInverse, squares(smallCase{})) }
func TestSmallDeterminant(t *testing.T) { testSmall(t, driver.SmallDeterminant, squares(smallCase{})) }
func TestSmallLU(t *testing.T)          { testSmall(t, driver.SmallLU, squares(smallCase{})) }
func TestSmallQR(t *testing.T)          { testSmall(t, driver.SmallQR, anyShapes(smallCase{})) }

func TestSmallCholesky(t *testing.T) {
	testSmall(t, driver.SmallCholesky, squares(smallCase{}, smallCase{triangle: driver.LowerTriangle}, smallCase{triangle: driver.UpperTriangle}))
}

func TestSmallEigh(t *testing.T) {
	testSmall(t, driver.SmallEigh, squares(smallCase{}, smallCase{triangle: driver.UpperTriangle},
		smallCase{triangle: driver.LowerTriangle, noVectors: true}))
}

func TestSmallSVD(t *testing.T) {
	testSmall(t, driver.SmallSVD, anyShapes(smallCase{}, smallCase{noVectors: true}))
}

func testSmall(t *testing.T, method driver.SmallMethod, cases []smallCase) {
	sampledTypes(t, 1, smallTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		for n, c := range cases {
			if c.method = method; c.rows > 21 && !Full() || !c.fits(dev.Info(), typ) {
				continue
			}
			t.Run(c.String(), func(t *testing.T) {
				s := smallSource{c, typ, seeded(typ, uint64(n))}
				members := s.members()
				// A GPU may have another kernel for each layout, so its cases take turns.
				for layout := range someLayouts {
					if cheap := dev.Info().Kind == driver.CPU && c.rows*c.cols < 64; cheap || Full() && c.rows <= 21 || layout == n%len(someLayouts) {
						s.check(t, dev, members, layout)
					}
				}
			})
		}
	})
}

// smallOutcome is what the primitive gave for one member.
type smallOutcome struct {
	verdict driver.Verdict
	results []dense
}

var verdictNames = [...]string{"Solved", "Rescaled", "IllConditioned", "Undecided", "NotFinite", "Singular", "NotDefinite", "NotSymmetric"}

func (s *smallSource) check(t *testing.T, dev driver.Device, members []smallMember, layout int) {
	t.Helper()
	together, alone := s.run(t, dev, members, layout, false), s.run(t, dev, members, layout, true)
	for n, got := range together {
		m := &members[n]
		errorf := func(format string, args ...any) {
			t.Errorf("member %d (%s) in layout %d, %s: %s", n, m.kind, layout, verdictNames[got.verdict], fmt.Sprintf(format, args...))
		}
		// The CPU leaves complex members to the general path.
		mustSolve := m.plain && (dev.Info().Kind != driver.CPU || !s.typ.IsComplex())
		switch {
		case got.verdict != alone[n].verdict:
			errorf("alone it is %s", verdictNames[alone[n].verdict])
		case mustSolve && got.verdict != driver.Solved:
			errorf("want Solved")
		case got.verdict != driver.Undecided && !slices.Contains(s.allowed(m), got.verdict):
			errorf("want Undecided or %s", verdictNames[s.allowed(m)[0]])
		case !got.verdict.HasAnswer():
		case !slices.EqualFunc(slices.Concat(slices.Concat(got.results...)...), slices.Concat(slices.Concat(alone[n].results...)...), identical):
			errorf("alone it has other bits")
		case got.verdict != driver.IllConditioned || got.results[0].finite():
			answer := smallAnswer{m, s.typ, got.results, errorf}
			answer.check(s.method)
		}
	}
}

// storedLeft returns A as it lies in memory, with NaN in all that must not be read.
func (s *smallSource) storedLeft(m *smallMember) dense {
	return m.left().mapped(func(i, j int, x complex128) complex128 {
		switch {
		case s.triangle == driver.LowerTriangle && j > i, s.triangle == driver.UpperTriangle && j < i:
			return complex(notANumber, 0)
		case s.triangle != driver.BothTriangles && i == j && s.typ.IsComplex():
			return complex(real(x), notANumber)
		}
		return x
	})
}

// run solves the members as one batch, or one by one. It fails if any memory but the results changes.
func (s *smallSource) run(t *testing.T, dev driver.Device, members []smallMember, layout int, oneByOne bool) []smallOutcome {
	t.Helper()
	op := driver.Small{Method: s.method, Triangle: s.triangle}
	var operands []*driver.Operand
	var memory []*Shadow
	// add gives an operand a buffer of its own. Layout 0 is the plain one for all of them.
	add := func(o *driver.Operand, typ driver.DType, size shape, shared bool, value func(m *smallMember) dense) {
		host, l := &Shadow{Type: typ}, someLayouts[layout*(1+len(operands))%len(someLayouts)]
		l.Conj = l.Conj && value != nil
		*o = l.place(host, size.rows, size.cols, len(members))
		if shared {
			o.BatchStride = 0
		} else if l.FlipCols {
			*o = o.Member(len(members)-1).Batched(len(members), -o.BatchStride)
		}
		for n := range len(members) * flagOf(value != nil) {
			for i, row := range value(&members[n]) {
				for j, x := range row {
					host.Set(o, n, i, j, x)
				}
			}
		}
		o.Buf = host.Upload(t, dev)
		operands, memory = append(operands, o), append(memory, host)
	}
	add(&op.A, s.typ, s.shape, s.sharedA, s.storedLeft)
	if s.method == driver.SmallSolve {
		add(&op.B, s.typ, shape{s.rows, s.rightSides}, s.sharedB, (*smallMember).right)
	}
	inputs := len(operands)
	for n, size := range s.resultShapes() {
		typ := s.typ
		if s.method == driver.SmallLU && n == 0 {
			typ = driver.Int32
		}
		add(&op.Results[n], typ, size, false, nil)
	}
	add(&op.Status, driver.Int32, shape{1, 1}, false, nil)

	if oneByOne {
		for n := range members {
			mustRun(t, dev, memberOfSmall(op, n))
		}
	} else {
		mustRun(t, dev, &op)
	}

	outcomes := make([]smallOutcome, len(members))
	for k, o := range operands {
		after := Download(t, dev, o.Buf, o.Type, len(memory[k].Values))
		dev.Free(o.Buf)
		for n := range len(members) * flagOf(k >= inputs) {
			result := newDense(o.Rows, o.Cols, func(i, j int) complex128 {
				memory[k].Set(o, n, i, j, after.At(o, n, i, j))
				return after.At(o, n, i, j)
			})
			if o != &op.Status {
				outcomes[n].results = append(outcomes[n].results, result)
			} else if outcomes[n].verdict = driver.Verdict(real(result[0][0])); uint(outcomes[n].verdict) >= uint(len(verdictNames)) {
				t.Fatalf("member %d has the status %d", n, outcomes[n].verdict)
			}
		}
		for at, x := range after.Values {
			// Scaling may have left digits that the type lacks.
			before := memory[k].Values[at]
			if !identical(x, complex(rounded(o.Type.Real(), real(before)), rounded(o.Type.Real(), imag(before)))) {
				t.Fatalf("in layout %d, element %d of the buffer of operand %d changed from %v to %v", layout, at, k, before, x)
			}
		}
	}
	return outcomes
}

func memberOfSmall(op driver.Small, n int) *driver.Small {
	for _, o := range []*driver.Operand{&op.A, &op.B, &op.Results[0], &op.Results[1], &op.Results[2], &op.Status} {
		*o = o.Member(n)
	}
	return &op
}
