// Package sort plans the Sort and Search primitives.
//
// The sort is a merge sort. sort_tiles.wgsl sorts tiles in workgroup memory, which is all that
// a short line needs. Each further pass doubles the sorted ranges: sort_split.wgsl cuts the merges
// into equal tiles, and sort_merge.wgsl makes them. So one long line fills the GPU as many short
// ones do, whatever the data, and no workgroup waits for another. top.go spares most of that
// work where only a few elements are kept.
package sort

import (
	"embed"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/elementwise"
	"github.com/tilemat/tilemat/shaders/kernel"
)

//go:embed *.wgsl
var files embed.FS

var (
	tilesSource = kernel.NewSource(files, "sort_tiles")
	splitSource = kernel.NewSource(files, "sort_split")
	mergeSource = kernel.NewSource(files, "sort_merge")
)

const (
	// A lane merges a run of 2ⁿ+1 items, so that a line of a power of 2 just fits its tiles.
	// The short run compiles fastest, and a longer one needs fewer searches and passes.
	// One of 17 is no faster, as fewer of its tiles fit on a compute unit.
	shortRun, longRun = 5, 9
	// manyItems, in lines of at least longLine, repay a longer run.
	manyItems, longLine = 4 * kernel.LargeWork, 128
	// maxTileBytes leaves room for several workgroups on a compute unit.
	maxTileBytes = 18 << 10
	// splitLanes is small, to spread the few searches over the compute units.
	splitLanes = kernel.MinInvocations
)

// Plan plans the launches that carry out op.
func Plan(p *kernel.Planner, op *driver.Sort) {
	if op.Dst.Rows*op.Dst.Cols == 0 {
		return
	}
	s := sorter{Planner: p, Sort: *op, lines: op.Dst.Members() * op.Dst.Rows}
	if size := s.groupSize(); size > 0 {
		s.planTop(size)
		return
	}
	// A tile holds few long lines, so it would use only a little of each access across them.
	across := func(o *driver.Operand) bool {
		return o.Cols >= longLine && s.lines*o.Cols >= manyItems && kernel.ColumnMajor(o)
	}
	if across(&op.Src) {
		s.Src = p.TempBatch(op.Src.Type, op.Src.Members(), op.Src.Rows, op.Src.Cols)
		elementwise.Plan(p, driver.Copy(s.Src, op.Src))
	}
	if !across(&op.Dst) {
		s.plan(&op.Dst, op.Src.Cols, nil)
		return
	}
	sorted := p.TempBatch(op.Dst.Type, op.Dst.Members(), op.Dst.Rows, op.Dst.Cols)
	s.plan(&sorted, op.Src.Cols, nil)
	elementwise.Plan(p, driver.Copy(op.Dst, sorted))
}

// sorter plans the kernels of one Sort.
type sorter struct {
	*kernel.Planner
	driver.Sort
	// lines counts the rows of all members.
	lines int
}

// stage holds the items between two passes, with a row for each line.
type stage struct{ keys, columns driver.Operand }

// keyWords returns the 32-bit words in a key.
func (s *sorter) keyWords() int { return s.Src.Type.Compute().Size() / 4 }

func (s *sorter) newStage(lines, length int) stage {
	st := stage{keys: s.Temp(driver.Int32, lines, length*s.keyWords())}
	if s.Indices {
		st.columns = s.Temp(driver.Int32, lines, length)
	}
	return st
}

// runLength returns the items that each lane takes, for lines of the given length.
func (s *sorter) runLength(length int) int {
	if length < longLine || s.lines*length < manyItems {
		return shortRun
	}
	itemBytes := 4 * s.keyWords()
	if s.Indices {
		itemBytes += 4
	}
	if s.Lanes()*longRun*itemBytes > min(maxTileBytes, s.Info.Limits.WorkgroupMemory) {
		return shortRun
	}
	return longRun
}

// declareItems gives k what item.inc.wgsl needs, and returns it.
func (s *sorter) declareItems(k *kernel.Kernel) *kernel.Kernel {
	k.Bool("indices", s.Indices)
	k.BoolParam("descending", s.Descending)
	k.Param("rows", s.Dst.Rows)
	k.Param("lines", s.lines)
	return k
}

// plan sorts lines of the given length into dst. They are the rows of Src or, unless
// chosen is nil, some of their elements.
func (s *sorter) plan(dst *driver.Operand, length int, chosen *choice) {
	lanes, run := s.Lanes(), s.runLength(length)
	tiles := kernel.CeilDiv(length, lanes*run)
	// pass begins a launch that makes every tile. The last pass stores the result. It
	// binds a stage that it does not use, so that one kernel serves for all.
	pass := func(source *kernel.Source, next *stage, last bool) *kernel.Kernel {
		k := s.declareItems(s.Kernel(source, s.Src.Type))
		if last {
			*next = s.newStage(1, 1)
		} else if next.keys.Buf == nil {
			*next = s.newStage(s.lines, length)
		}
		k.Out("newkeys", &next.keys)
		if s.Indices {
			k.Out("newcolumns", &next.columns)
		}
		k.Out("dst", dst)
		k.BoolParam("last", last)
		k.Param("kept", dst.Cols)
		k.Constant("RUN", run)
		return k
	}

	var current, next stage
	rounds := kernel.CeilLog2(min(lanes, kernel.CeilDiv(length, run)))
	k := pass(tilesSource, &current, tiles == 1)
	k.In("src", &s.Src)
	k.Bool("chosen", chosen != nil)
	if chosen != nil {
		chosen.declare(k)
	}
	k.Param("cols", s.Src.Cols)
	k.Param("length", length)
	k.Param("tiles", tiles)
	k.Param("shift", rounds)
	k.Param("rounds", rounds) // FXC needs a loop around barriers to have a count of its own.
	groups := kernel.CeilDiv(s.lines, lanes>>rounds) * tiles
	k.Launch(groups, lanes, moves(s.Planner, s.Src.Type, groups*lanes, run*(rounds+2)))
	if tiles == 1 {
		return
	}

	splits := s.Temp(driver.Int32, s.lines, tiles)
	for span := 1; span < tiles; span *= 2 {
		// declarePairs describes the sorted ranges that both kernels of a merge pass read.
		declarePairs := func(k *kernel.Kernel) {
			k.In("keys", &current.keys)
			if s.Indices {
				k.In("columns", &current.columns)
			}
			k.Param("length", length)
			k.Param("tiles", tiles)
			k.Param("tile", lanes*run)
			k.Param("span", span)
		}
		k := s.declareItems(s.Kernel(splitSource, s.Src.Type))
		declarePairs(k)
		k.Out("splits", &splits)
		k.Launch(kernel.CeilDiv(groups, splitLanes), splitLanes, moves(s.Planner, s.Src.Type, groups, 2*kernel.CeilLog2(length)))

		k = pass(mergeSource, &next, 2*span >= tiles)
		declarePairs(k)
		k.In("splits", &splits)
		k.Launch(groups, lanes, moves(s.Planner, s.Src.Type, groups*lanes, 2*run))
		current, next = next, current
	}
}

// moves returns the operations to state for a launch whose invocations each move so many
// elements. No arithmetic is done on them, so emulated float64 costs no more than native.
func moves(p *kernel.Planner, t driver.DType, invocations, each int) float64 {
	return float64(invocations) * float64(each) * kernel.ElementWork * float64(t.Compute().Size()/4) / p.Cost(t)
}
