package cpu

import "github.com/tilemat/tilemat/internal/driver"

// tiling cuts a matrix into tiles, numbered along its lines.
type tiling struct {
	rows, cols         int
	tileRows, tileCols int
	down, across       int // counts of tiles
	byColumn           bool
}

// newTiling returns tiles of up to size elements, in lines of up to length.
func newTiling(rows, cols int, byColumn bool, size, length int) tiling {
	g := tiling{rows: rows, cols: cols, byColumn: byColumn}
	if byColumn {
		g.tileRows = min(rows, length)
		g.tileCols = min(cols, size/g.tileRows)
	} else {
		g.tileCols = min(cols, length)
		g.tileRows = min(rows, size/g.tileCols)
	}
	g.down, g.across = ceilDiv(rows, g.tileRows), ceilDiv(cols, g.tileCols)
	return g
}

func (g *tiling) count() int    { return g.down * g.across }
func (g *tiling) tileSize() int { return g.tileRows * g.tileCols }

// at returns the tile in the given row and column of tiles.
func (g *tiling) at(row, col int) tile {
	i, j := row*g.tileRows, col*g.tileCols
	return tile{0, i, j, min(g.tileRows, g.rows-i), min(g.tileCols, g.cols-j), g.byColumn}
}

// tile returns tile n. The numbers run on through the members of a batch.
func (g *tiling) tile(n int) tile {
	member, n := n/g.count(), n%g.count()
	var t tile
	if g.byColumn {
		t = g.at(n%g.down, n/g.down)
	} else {
		t = g.at(n/g.across, n%g.across)
	}
	t.member = member
	return t
}

// columnMajor reports whether o is best walked down its columns.
func columnMajor(o *driver.Operand) bool {
	return o.Rows > 1 && o.RowStride != 0 && (o.Cols == 1 || abs(o.RowStride) < abs(o.ColStride))
}

// lineLength returns the longest line that suits the inputs of e. If one runs
// across the lines, tiles are square, so that they use whole cache lines of it.
func lineLength(e *driver.Expr, byColumn bool) int {
	for _, in := range e.Code {
		if in.Op != driver.Load {
			continue
		}
		o := &e.Inputs[in.Slot]
		if o.Rows > 1 && o.Cols > 1 && o.RowStride != 0 && o.ColStride != 0 && columnMajor(o) != byColumn {
			if byColumn {
				return max(32, tileSize/o.Cols)
			}
			return max(32, tileSize/o.Rows)
		}
	}
	return tileSize
}

// tilesPerTask is how many tiles of cheap work a thread takes at a time.
const tilesPerTask = 64

func (d *Device) mapExpr(op *driver.Map) {
	dst := &op.Dst
	if dst.Rows == 0 || dst.Cols == 0 {
		return
	}
	byColumn := columnMajor(dst)
	size, length := tileSize, lineLength(&op.Expr, byColumn)
	if length == tileSize && len(op.Expr.Code) <= 3 && dst.Storage == nil && dst.Rows*dst.Cols >= 64*tileSize {
		// So short a program has few values to keep in the cache, and little work to hide its overhead.
		size, length = 4*tileSize, 4*tileSize
	}
	g := newTiling(dst.Rows, dst.Cols, byColumn, size, length)
	tiles := g.count() * dst.Members()
	workers := d.workers(float64(tiles) * float64(g.tileSize()) * cost(&op.Expr))
	if workers == 1 {
		mem := newArena()
		mapTiles(op, g, 0, tiles, mem)
		mem.release()
		return
	}
	step := min(tilesPerTask, ceilDiv(tiles, 4*workers))
	parallelFor(workers, ceilDiv(tiles, step), func(mem *arena, task int) {
		mapTiles(op, g, task*step, min(tiles, (task+1)*step), mem)
	})
}

func mapTiles(op *driver.Map, g tiling, first, end int, mem *arena) {
	ev := newEvaluator(&op.Expr, g.tileSize(), mem)
	for n := first; n < end; n++ {
		t := g.tile(n)
		if noneStored(&op.Dst, t) {
			continue
		}
		out := packedInPlace(&op.Dst, t)
		if values := ev.run(t, out); out == nil || &values[0] != &out[0] {
			_, length := t.lines()
			store(&op.Dst, t, values, length)
		}
	}
}
