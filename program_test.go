package tilemat_test

import (
	"errors"
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// Random programs run on int32, where every result is exact, against a model in
// which a stored matrix is a grid of pointers and a link is a function.

type matrixI = tilemat.Matrix[int32]

// A pair is a matrix and its model.
type pair struct {
	matrix     *matrixI
	rows, cols int
	// cell is nil for a link.
	cell func(i, j int) *int32
	at   func(i, j int) int32
}

func (p pair) values() []int32 {
	data := make([]int32, p.rows*p.cols)
	for k := range data {
		data[k] = p.at(k/p.cols, k%p.cols)
	}
	return data
}

// stored returns a pair with the values that at gives now.
func stored(matrix *matrixI, rows, cols int, at func(i, j int) int32) pair {
	data := pair{rows: rows, cols: cols, at: at}.values()
	cell := func(i, j int) *int32 { return &data[i*cols+j] }
	return pair{matrix, rows, cols, cell, func(i, j int) int32 { return *cell(i, j) }}
}

func (p pair) view(matrix *matrixI, rows, cols int, source func(i, j int) (int, int)) pair {
	v := pair{matrix: matrix, rows: rows, cols: cols, at: func(i, j int) int32 { return p.at(source(i, j)) }}
	if p.cell != nil {
		v.cell = func(i, j int) *int32 { return p.cell(source(i, j)) }
	}
	return v
}

func (p pair) transposed() pair {
	return p.view(p.matrix.T(), p.cols, p.rows, func(i, j int) (int, int) { return j, i })
}

type program struct {
	*rapid.T
	scope *tilemat.Scope
	pairs []pair
	// chain is the most steps that one link takes at a time.
	chain int
	// writes counts the operations in place so far.
	writes int
}

func (g *program) between(low, high int) int { return rapid.IntRange(low, high).Draw(g.T, "n") }

func (g *program) fresh(rows, cols int) pair {
	seed := g.between(0, 99)
	at := func(i, j int) int32 { return int32(seed + 7*i - 3*j) }
	return stored(tilemat.Generate(g.scope, rows, cols, at), rows, cols, at)
}

// pick returns a live matrix, more often a recent one.
func (g *program) pick() pair {
	if len(g.pairs) == 0 {
		g.pairs = append(g.pairs, g.fresh(4, 4))
	}
	return g.pairs[len(g.pairs)-1-g.between(0, len(g.pairs)-1)]
}

func (g *program) block(p pair, rows, cols int) pair {
	top, left := g.between(0, p.rows-rows), g.between(0, p.cols-cols)
	return p.view(p.matrix.Block(top, left, rows, cols), rows, cols, func(i, j int) (int, int) { return top + i, left + j })
}

// shaped returns a matrix of the given shape, cut from a live one if it can be.
func (g *program) shaped(rows, cols int) pair {
	p := g.pick()
	if g.between(0, 1) == 1 {
		p = p.transposed()
	}
	if p.rows < rows || p.cols < cols {
		return g.fresh(rows, cols)
	}
	return g.block(p, rows, cols)
}

// broadcast returns a matrix that broadcasts to p's shape.
func (g *program) broadcast(p pair) pair {
	rows, cols := []int{p.rows, p.rows, 1}[g.between(0, 2)], []int{p.cols, p.cols, 1}[g.between(0, 2)]
	q := g.shaped(rows, cols)
	return q.view(q.matrix, p.rows, p.cols, func(i, j int) (int, int) { return i % rows, j % cols })
}

func (g *program) combine(p pair) pair {
	q, which := g.broadcast(p), g.between(0, 3)
	matrix := []func(*matrixI) *matrixI{p.matrix.Add, p.matrix.Sub, p.matrix.MulElem, p.matrix.Maximum}[which](q.matrix)
	at := func(i, j int) int32 {
		x, y := p.at(i, j), q.at(i, j)
		return [...]int32{x + y, x - y, x * y, max(x, y)}[which]
	}
	if p.cell == nil || q.cell == nil {
		return g.memoized(pair{matrix, p.rows, p.cols, nil, at})
	}
	return stored(matrix, p.rows, p.cols, at)
}

func (g *program) factors(rows, cols int) (a, b *matrixI, product func(i, j int) int32) {
	inner := g.between(0, 4)
	p, q := g.shaped(rows, inner), g.shaped(inner, cols)
	return p.matrix, q.matrix, func(i, j int) (total int32) {
		for k := range inner {
			total += p.at(i, k) * q.at(k, j)
		}
		return total
	}
}

// wrote updates the model of p after an operation in place.
func (g *program) wrote(p pair, err error, at func(i, j int) int32) {
	if p.cell == nil && errors.Is(err, tilemat.ErrReadOnly) {
		return
	}
	if p.cell == nil || err != nil {
		g.Fatalf("writing to a %v gave %v", p.matrix, err)
	}
	for k, v := range (pair{rows: p.rows, cols: p.cols, at: at}).values() {
		*p.cell(k/p.cols, k%p.cols) = v
	}
	g.writes++
}

// memoized keeps the model of links on links from taking exponential time.
func (g *program) memoized(p pair) pair {
	link, values, writes := p, []int32(nil), -1
	p.at = func(i, j int) int32 {
		if writes != g.writes {
			values, writes = link.values(), g.writes
		}
		return values[i*p.cols+j]
	}
	return p
}

func (g *program) step() {
	p := g.pick()
	keep := func(p pair) { g.pairs = append(g.pairs, p) }
	switch rapid.SampledFrom([]string{
		"combine", "assign", "link", "block", "transpose", "flip", "new", "gemm", "matmul", "sum", "copy", "rows", "free", "read",
	}).Draw(g.T, "step") {
	case "new":
		keep(g.fresh(g.between(0, 6), g.between(0, 6)))
	case "block":
		keep(g.block(p, p.rows-g.between(0, p.rows), p.cols-g.between(0, p.cols)))
	case "transpose":
		keep(p.transposed())
	case "flip":
		keep(p.view(p.matrix.Step(-1, 2), p.rows, (p.cols+1)/2, func(i, j int) (int, int) { return p.rows - 1 - i, 2 * j }))
	case "combine":
		keep(g.combine(p))
	case "link":
		p.matrix, p.cell = p.matrix.Link(), nil
		for range g.between(0, g.chain) {
			p = g.combine(p)
		}
		keep(p)
	case "copy":
		keep(stored(p.matrix.Copy(), p.rows, p.cols, p.at))
	case "sum":
		keep(stored(p.matrix.Sum(tilemat.PerRow), p.rows, 1, func(i, _ int) (total int32) {
			for j := range p.cols {
				total += p.at(i, j)
			}
			return total
		}))
	case "matmul":
		a, b, product := g.factors(p.rows, p.cols)
		keep(stored(a.MatMul(b), p.rows, p.cols, product))
	case "gemm":
		a, b, product := g.factors(p.rows, p.cols)
		g.wrote(p, p.matrix.Gemm(2, a, b, -1), func(i, j int) int32 { return 2*product(i, j) - p.at(i, j) })
	case "assign":
		q := g.broadcast(p)
		g.wrote(p, p.matrix.Assign(q.matrix), q.at)
	case "rows":
		q := g.shaped(p.rows, p.cols)
		g.wrote(p, p.matrix.SetRows(backwards(p.rows)[:p.rows], q.matrix), func(i, j int) int32 { return q.at(p.rows-1-i, j) })
	case "free":
		p.matrix.Free()
		g.pairs = slices.DeleteFunc(g.pairs, func(q pair) bool { return q.matrix == p.matrix })
		if err := p.matrix.Neg().Err(); !errors.Is(err, tilemat.ErrFreed) {
			g.Fatalf("use after Free gave %v", err)
		}
	case "read":
		g.check(p)
	}
}

func (g *program) check(p pair) {
	got, err := p.matrix.Data(ctx)
	if want := p.values(); err != nil || !slices.Equal(got, want) {
		g.Fatalf("%v: got %v, %v; want %v", p.matrix, got, err, want)
	}
}

// setDefault sets a flag for one test, unless the command line has.
func setDefault(t *testing.T, name, value string) {
	if f := flag.Lookup(name); f.Value.String() == f.DefValue {
		must(t, f.Value.Set(value))
		t.Cleanup(func() { must(t, f.Value.Set(f.DefValue)) })
	}
}

func TestRandomPrograms(t *testing.T) {
	setDefault(t, "rapid.seed", "1")
	setDefault(t, "rapid.nofailfile", "true")
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		// Each new chain is a new kernel for a GPU to compile.
		checks, chain := "3", 2
		if dev.Info().Backend == "cpu" {
			checks, chain = "400", 40
		} else if drivertest.Full() {
			checks, chain = "12", 12
		}
		setDefault(t, "rapid.checks", checks)
		rapid.Check(t, func(r *rapid.T) {
			dev, monitor := monitored(t, dev, driver.Limits{MaxBindings: rapid.IntRange(4, 8).Draw(r, "bindings")})
			g := program{T: r, scope: dev.NewScope(), chain: chain}
			for range 30 {
				g.step()
			}
			for _, p := range g.pairs {
				g.check(p)
			}
			g.scope.Close()
			if buffers, _ := monitor.Usage(); buffers != 0 {
				r.Fatalf("%d buffers are left", buffers)
			}
		})
	})
}
