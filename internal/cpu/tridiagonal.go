package cpu

import (
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/driver"
)

func (d *Device) tridiagonalStep(op *driver.TridiagonalStep) {
	d.eachMember(&op.A, op.A.Rows*op.A.Cols, func(d *Device, member int) {
		single := *op
		toMember(member, &single.A, &single.LastV, &single.LastY, &single.V, &single.Y, &single.Beta)
		d.panels(op.A.Type).tridiagonalStep(&single)
	})
}

// tridiagonalStep multiplies each column by the new reflector as soon as it is updated, while it is in the cache.
func (p *panelsOf[T]) tridiagonalStep(op *driver.TridiagonalStep) {
	a, n := &op.A, op.A.Rows
	mem := newArena()
	defer mem.release()
	// H·A·H is A − v·wᴴ − w·vᴴ.
	var v, w []T
	if op.LastV.Rows > 0 {
		v, w = p.line(&op.LastV, 0, 0, n), cast[T](mem.take(n*a.Type.Size()))
		copy(w, p.line(&op.LastY, 0, 0, n))
		p.axpy(complex(-real(p.dot(v, w))/2, 0), v, w)
	}
	// update brings column j up to date, given its last elements.
	update := func(j int, column []T) {
		if v != nil {
			skipped := len(v) - len(column)
			p.axpy(-cmplx.Conj(p.get(w, j)), v[skipped:], column)
			p.axpy(-cmplx.Conj(p.get(v, j)), w[skipped:], column)
		}
	}

	// Of the new first column, one element goes into A. The rest waits in Y for its reflector.
	first, y := cast[T](mem.take(n*a.Type.Size())), p.line(&op.Y, 0, 0, n-1)
	copy(first, p.line(a, 0, 0, n))
	update(0, first)
	p.set(p.from(a, 0, 0), 0, p.get(first, 0))
	copy(y, first[p.parts:])
	next := p.line(&op.V, 0, 0, n-1)
	if n == 2 {
		copy(p.line(&op.Beta, 0, 0, 1), y)
		clear(next)
	} else {
		p.householder(&driver.Reflect{X: op.Y, V: op.V, Beta: op.Beta})
	}

	const columnsPerTask = 64
	p.Parallel(ceilDiv(n-1, columnsPerTask), float64(2*len(y)*n), func(task int) {
		for j := task * columnsPerTask; j < min((task+1)*columnsPerTask, n-1); j++ {
			column := p.line(a, 1, j+1, n-1)
			update(j+1, column)
			p.set(y, j, p.dot(column, next))
		}
	})
}
