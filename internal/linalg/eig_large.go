package linalg

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack/schur"
)

// large stores the results for a matrix that the device works on.
func (e *eigensolver) large(results []*view) driver.Verdict {
	n := float64(e.input.Rows)
	e.solver.Continue = func(found int) bool {
		e.throttle.credit(iterationCost * n * n * float64(found))
		return e.OK()
	}
	if e.form < eigenvalues {
		return e.largeFactors(results[0], results[1])
	}
	if verdict := e.eig(e.largeEig, e.multiplyOnDevice); verdict != driver.Solved || e.Call.Dry() {
		return verdict
	}
	t := results[0].Type
	data := e.courier.Stage(t, e.input.Rows)
	verdict := e.encodeValues(data, t)
	e.Call.Write(results[0].Operand, data)
	if verdict == driver.Solved && e.form == eigenvectors {
		e.sendVectors(results[1])
	}
	return verdict
}

// sendVectors goes in two halves, each of which fits the memory that a real matrix came through.
func (e *eigensolver) sendVectors(dst *view) {
	schur.Measure(e.pairs, &e.vectors)
	for first, half := 0, (dst.Rows+1)/2; first < dst.Rows; first += half {
		rows := dst.SubRows(first, min(half, dst.Rows-first))
		data := e.courier.Stage(dst.Type, rows.Rows*rows.Cols)
		e.encodeVectors(data, dst.Type, first, rows.Rows)
		e.Call.Write(rows.Operand, data)
	}
}

// largeFactors stores the Hessenberg or Schur form, and its vectors.
func (e *eigensolver) largeFactors(form, vectors *view) driver.Verdict {
	if !e.prepare(false) {
		return driver.NotFinite
	}
	h, z, ok := e.largeForm()
	if !ok {
		return notConverged
	}
	e.scaleInto(form, h, nil, exponents{e.exponent})
	// The elements of h are at most twice its order, which is under 2¹⁶.
	if e.exponent+17 > maxExponent(h.Type) && !finite(largest(e.columnMaxima(form))) {
		return outOfRange
	}
	if b := &e.balance; b.Hi-b.Lo < z.Rows {
		e.gatherRowsInto(vectors, z, e.indices(inverseOrder(b.Order)))
	} else {
		e.Copy(vectors, z)
	}
	e.Free(h, z)
	return driver.Solved
}

// largeForm sends the prepared matrix to the device, and takes it to Hessenberg or Schur form.
// If only eigenvalues are wanted, z is nil.
func (e *eigensolver) largeForm() (h, z *view, ok bool) {
	b := &e.balance
	unblocked := float64(min(b.Hi-b.Lo, e.sizes.unblocked))
	e.throttle.revise(driver.ReflectCost * unblocked * unblocked * unblocked / 3)
	h = e.AllocLike(e.input)
	e.courier.Send(h, &e.window.H)
	z = e.Gehrd(h, b.Lo, b.Hi, e.sizes.panel, e.sizes.unblocked, e.form != eigenvalues)
	return h, z, e.form == hessenbergForm || e.courier.Hseqr(&e.solver, h, z, b.Lo, b.Hi)
}

func (e *eigensolver) largeEig() bool {
	t, z, ok := e.largeForm()
	if !ok {
		return false
	}
	e.values = e.courier.Eigenvalues(t)
	if z != nil {
		v := e.courier.Trevc(&e.solver.Precision, t, z, e.values, e.sizes.rows)
		e.vectors, e.window.H = e.window.H, e.vectors // Its memory is of no more use.
		e.courier.Fetch(&e.vectors, v)
		e.Free(v, z)
	}
	e.Free(t)
	return true
}

func (e *eigensolver) multiplyOnDevice(product, a, b *schur.Matrix) {
	left, right := e.AllocLike(e.input), e.AllocLike(e.input)
	e.courier.Send(left, a)
	e.courier.Send(right, b)
	result := e.Product(left, right)
	e.courier.Fetch(product, result)
	e.Free(left, right, result)
}
