package sort

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// To find the first k of a long line, deal its elements into groups, and rank the groups by
// their best elements. Each of the first k groups has an element ahead of all those in later
// groups, so no later group has one of the first k. With groups of √(n/k), that takes one
// pass over the line and two sorts of √(n·k) elements, whatever the data.

var groupBestSource = kernel.NewSource(files, "group_best")

const (
	// minGroup is the least size of a group that saves work.
	minGroup = 4
	// A group may have usualGroup elements, and more only if that leaves enoughGroups to fill a GPU.
	usualGroup, enoughGroups = 64, 1 << 18
)

// choice names the elements of each line that a sort takes: for each of columns, the
// first spread elements of the group that it lies in.
type choice struct {
	columns        driver.Operand
	spread, groups int
}

func (c *choice) declare(k *kernel.Kernel) {
	k.In("choice", &c.columns)
	k.Param("spread", c.spread)
	k.Param("groups", c.groups)
}

// groupSize returns the elements in a group, or 0 if the lines had better be sorted whole.
func (s *sorter) groupSize() int {
	length := s.Src.Cols
	size := min(int(math.Sqrt(float64(length/s.Dst.Cols))), max(usualGroup, s.lines*length/enoughGroups))
	// A small job that fits one tile is bound by its count of launches.
	if !s.Indices || size < minGroup || length <= s.Lanes()*shortRun && s.lines*length < manyItems {
		return 0
	}
	return size
}

// planTop finds the indices of the first few elements of each line, by groups of the given size.
func (s *sorter) planTop(size int) {
	groups, kept := kernel.CeilDiv(s.Src.Cols, size), s.Dst.Cols
	bests := s.Temp(driver.Int32, s.lines, groups)
	k := s.start(groupBestSource)
	k.In("src", &s.Src)
	k.Out("dst", &bests)
	k.Param("cols", s.Src.Cols)
	k.Param("groups", groups)
	k.BoolParam("across_first", kernel.ColumnMajor(&s.Src))
	k.Launch(kernel.CeilDiv(s.lines*groups, s.Lanes()), s.Lanes(), moves(s.Planner, s.Src.Type, s.lines*groups, size))

	// With as many groups as columns, each column stands for itself.
	winners := s.Temp(driver.Int32, s.lines, kept)
	asMembers := winners.Block(0, 0, s.Dst.Rows, kept).Batched(s.Dst.Members(), s.Dst.Rows*kept)
	s.plan(&asMembers, groups, &choice{bests, 1, s.Src.Cols})
	s.plan(&s.Dst, kept*size, &choice{winners, size, groups})
}
