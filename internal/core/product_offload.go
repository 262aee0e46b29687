package core

import (
	"context"
	"errors"

	"github.com/tilemat/tilemat/internal/driver"
)

// MatMulOn returns m·b on m's device, having computed it on another, in panels
// if the matrices do not fit there whole.
func (m *Matrix) MatMulOn(ctx context.Context, worker *Device, b *Matrix) *Matrix {
	if worker == m.Device() && !m.IsBatch() && !b.IsBatch() {
		return m.MatMul(b)
	}
	limits := worker.Info().Limits
	budget := int64(limits.MaxBuffer)
	if limits.Memory > 0 { // three panels, with room for copies in flight
		budget = min(budget, limits.Memory/6)
	}
	for {
		product := m.multiplyInPanels(ctx, worker, b, budget)
		if !errors.Is(product.err, driver.ErrOutOfMemory) || m.Err() != nil || b.Err() != nil || budget < 1<<12 {
			return product
		}
		budget /= 4
	}
}

// panelSizes halves the dimensions of an m×k by k×n product until no panel has
// more than limit elements.
func panelSizes(m, n, k int, limit int64) (int, int, int) {
	halveLarger := func(p, q *int) bool {
		if int64(*p)*int64(*q) <= max(limit, 1) {
			return false
		}
		if *p < *q {
			p = q
		}
		*p = (*p + 1) / 2
		return true
	}
	for halved := true; halved; {
		halved = halveLarger(&m, &k) || halveLarger(&n, &k) || halveLarger(&m, &n)
	}
	return max(m, 1), max(n, 1), max(k, 1)
}

// A panelCache holds, on the worker, the block of one factor that was last sent.
type panelCache struct {
	home, work  *Call
	block, copy driver.Operand
}

// get returns block on the worker, as type t.
func (p *panelCache) get(ctx context.Context, block driver.Operand, t driver.DType) driver.Operand {
	if p.copy.Buf != nil && SameView(block, p.block) {
		return p.copy
	}
	p.work.Release(p.copy)
	p.block, p.copy = block, p.work.transferFrom(ctx, p.home, block)
	if sent := p.copy; sent.Type != t {
		p.copy = p.work.evaluate(converted(viewNode(sent), t))
		p.work.Release(sent)
	}
	return p.copy
}

func (m *Matrix) multiplyInPanels(ctx context.Context, worker *Device, b *Matrix, budget int64) *Matrix {
	home, work := m.Begin("MatMulOn"), worker.Begin("MatMulOn")
	const advice = "move it with To, and use MatMul"
	home.RefuseBatch(m, advice)
	home.RefuseBatch(b, advice)
	left, right := home.Input(m), home.Input(b)
	home.checkFactors(&left, &right)
	t, inner := left.Type, left.Cols
	product := home.Scratch(t, left.Rows, right.Cols)
	rows, cols, depth := panelSizes(left.Rows, right.Cols, inner, min(budget/int64(t.Compute().Size()), driver.MaxElements))
	if depth < inner { // partial sums must not be rounded to half precision
		t = t.Compute()
	}

	lefts, rights := panelCache{home: home, work: work}, panelCache{home: home, work: work}
	for i := 0; i < product.Rows && home.OK(); i += rows {
		for j := 0; j < product.Cols && home.OK(); j += cols {
			dst := product.Block(i, j, min(rows, product.Rows-i), min(cols, product.Cols-j))
			sum := work.Scratch(t, dst.Rows, dst.Cols)
			for k := 0; k < max(inner, 1) && work.Yield(ctx); k += depth {
				g := &driver.Gemm{C: sum, Alpha: 1}
				if k > 0 {
					g.Beta = 1
					work.Fail(worker.drv.Wait(ctx)) // or panels would pile up in the queue
				}
				g.A = lefts.get(ctx, left.Block(i, k, dst.Rows, min(depth, inner-k)), t)
				g.B = rights.get(ctx, right.Block(k, j, min(depth, inner-k), dst.Cols), t)
				work.Run(g)
			}
			back := home.transferFrom(ctx, work, sum)
			home.assign(dst, converted(viewNode(back), dst.Type))
			home.Release(back)
			work.Release(sum)
		}
	}
	home.adoptError(work.End())
	return home.Result(product)
}
