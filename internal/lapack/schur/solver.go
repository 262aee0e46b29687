package schur

// Solver runs the QR algorithm. It keeps its memory from one problem to the next.
type Solver struct {
	Precision
	Tuning
	// Continue, if not nil, is called between long steps with about how many eigenvalues each has
	// found. The solver gives up once it returns false.
	Continue func(found int) bool

	// window has the part of the matrix that is being worked on, and inner solves it.
	window Window
	inner  *Solver
	// corner is scratch for cornerShifts.
	corner Window
	// shifts are those of the next sweep.
	shifts []shifts
	// product is scratch for a matrix on the host.
	product Matrix
}

// Tuning has the sizes that steer the iteration. Tests lower them.
type Tuning struct {
	// Francis is the order up to which a block gets one bulge at a time. It is at least 4.
	Francis int
	// Whole is the order up to which a block of a Store goes to the host whole. It is at least 4.
	Whole int
	// Bulges is the most that a sweep chases.
	Bulges int
	// Patience is how many sweeps in a row may find no eigenvalue.
	Patience int
}

// Store holds a Hessenberg matrix, and its Schur vectors if they are wanted, out of the solver's reach.
type Store interface {
	// Load fills h with the block of its size that starts at row and column first.
	Load(h *Matrix, first int)
	// Save replaces that block by w.H, and applies w.U to the rest: from the left to the columns
	// beside it up to right, and as its adjoint from the right to the rows above it from top on,
	// and to the vectors. There may be no such rows and columns, and then no U.
	Save(w *Window, first, top, right int)
}

// Solve takes the Hessenberg block of w from lo up to hi to Schur form, and reports whether it did.
// The rest of H must be triangular. A real 2×2 block is left only for a pair of complex eigenvalues,
// and has equal elements on its diagonal.
func (s *Solver) Solve(w *Window, lo, hi int) bool {
	if hi-lo <= s.Francis {
		return s.francis(w, lo, hi)
	}
	it := s.begin(&hostStore{w, &s.product}, w.H.Rows, w.H.Complex, !w.valuesOnly)
	it.host = w
	it.findSplits(&w.H, 0, lo+1, hi)
	return it.run(lo, hi, s.Francis)
}

// Iterate is Solve for a matrix of order n in a store.
func (s *Solver) Iterate(store Store, n int, isComplex, vectors bool, lo, hi int) bool {
	return s.begin(store, n, isComplex, vectors).run(lo, hi, s.Whole)
}

// nested returns the solver for the window.
func (s *Solver) nested(report func(found int) bool) *Solver {
	if s.inner == nil {
		s.inner = new(Solver)
	}
	s.inner.Precision, s.inner.Tuning, s.inner.Continue = s.Precision, s.Tuning, report
	return s.inner
}

func (s *Solver) goOn(found int) bool { return s.Continue == nil || s.Continue(found) }

// hostStore is the Store for a matrix on the host.
type hostStore struct {
	*Window
	product *Matrix
}

func (s *hostStore) Load(h *Matrix, first int) { h.copyBlock(0, 0, &s.H, first, first, h.Rows, h.Cols) }

func (s *hostStore) Save(w *Window, first, top, right int) {
	n, p, u := w.H.Rows, s.product, w.U.whole()
	s.H.copyBlock(first, first, &w.H, 0, 0, n, n)
	fromLeft := func(m *Matrix, from, to int) {
		p.multiply(u, m.block(first, from, n, to-from))
		m.copyBlock(first, from, p, 0, 0, n, p.Cols)
	}
	fromLeft(&s.H, first+n, right)
	if !s.valuesOnly {
		s.first, s.reach = min(s.first, first), s.U.Rows
		fromLeft(&s.U, s.first, s.U.Cols)
	}
	*u = u.H()
	p.multiply(s.H.block(top, first, first-top, n), u)
	s.H.copyBlock(top, first, p, 0, 0, p.Rows, n)
}
