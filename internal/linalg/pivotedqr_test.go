package linalg_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

// checkPivotedQR returns a with its columns reordered, and R.
func (p *problem) checkPivotedQR(a *dense, results []*core.Matrix) (permuted, r *dense) {
	var order []int
	for _, at := range p.download(results[2], p.cols, 1, 0).data {
		order = append(order, int(real(at)))
	}
	for i, at := range slices.Sorted(slices.Values(order)) {
		if at != i {
			p.Fatalf("the columns are %v", order)
		}
	}
	permuted = generate(p.rows, p.cols, func(i, j int) complex128 { return a.at(i, order[j]) })
	p.checkQR(permuted, results)
	r = download(p.T, results[1]).shifted(-p.shift)
	norms := make([]float64, p.cols)
	for j := range norms {
		norms[j] = permuted.block(0, j, p.rows, 1).norm()
	}
	for k := range r.rows {
		pivot := r.at(k, k)
		if imag(pivot) != 0 || real(pivot) < 0 || k > 0 && real(pivot) > real(r.at(k-1, k-1)) {
			p.Fatalf("element %d of the diagonal, %v, is complex or negative, or rises", k, pivot)
		}
		for j := k + 1; j < r.cols; j++ {
			rest := 0.0
			for i := k; i < r.rows; i++ {
				rest = math.Hypot(rest, cmplx.Abs(r.at(i, j)))
			}
			if rest > real(pivot)+15*float64(p.rows)*p.t.Epsilon()*norms[j] {
				p.Fatalf("step %d took a column of norm %g, and left one of %g", k, real(pivot), rest)
			}
		}
	}
	return permuted, r
}

func TestPivotedQR(t *testing.T) {
	someProblems(t, false, allKinds, func(p *problem) {
		a := p.matrix(false)
		results, err := linalg.PivotedQR(p.Context(), p.upload(a), defaults)
		p.must(err)
		permuted, r := p.checkPivotedQR(a, results)
		if rank := r.rows / 2; p.kind == "deficient" && rank > 0 {
			p.small("what follows the rank", r.block(rank, rank, r.rows-rank, r.cols-rank), a.norm())
			if last := real(r.at(rank-1, rank-1)); last < a.norm()/float64(p.rows*p.cols) {
				p.Errorf("the last element within the rank is %g", last)
			}
		}
		if p.rows > p.cols {
			results, err = linalg.PivotedQR(p.Context(), p.upload(a), full)
			p.must(err)
			p.checkFullQR(permuted, results)
		}
	})
}

func TestPivotedQRKeepsColumnsInAnyUnits(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		for _, rows := range []int{12, 30} {
			a := p.wellConditioned(rows, 10, false).times(p.units(10, p.digitsOfRange()*0.9)).rounded(p.t)
			results, err := linalg.PivotedQR(p.Context(), p.put(a), defaults)
			p.must(err)
			permuted, r := p.checkPivotedQR(a, results)
			residual := download(p.T, results[0]).times(r).minus(permuted)
			for j := range a.cols {
				p.small("a column of Q·R − A·P", residual.block(0, j, rows, 1), permuted.block(0, j, rows, 1).norm())
			}
		}
	})
}

func TestPivotedQRDoesNotWaitForEachColumn(t *testing.T) {
	d := newPlanningDevice(t)
	a := definite(core.NewDevice(d), 200)
	if _, err := linalg.PivotedQR(t.Context(), a, defaults); err != nil || d.waits > 3 {
		t.Errorf("got %v after %d waits", err, d.waits)
	}
}

func TestBatchesOfPivotedQR(t *testing.T) {
	someBatches(t, false, func(b *batch) {
		b.run(func(in ...*core.Matrix) ([]*core.Matrix, error) {
			return linalg.PivotedQR(b.Context(), in[0], defaults)
		},
			[]*core.Matrix{b.fill(false, batchKinds, nil)}, func(m *member, _ []*core.Matrix) { m.checkPivotedQR(m.a, m.results) })
	})
}
