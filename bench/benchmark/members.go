package benchmark

import (
	"context"
	"fmt"
	"slices"
)

// checkedMembers is how many members of a batch are put into their equations.
const checkedMembers = 5

// members checks some members of a BatchSolver, the first and the last among them.
func (s *inspection) members(c Case) {
	for _, k := range spread(c.Members, checkedMembers) {
		one := inspection{ctx: s.ctx, lib: memberOutputs{s.lib, c, k}}
		if one.equation(c.member(k)); one.err != nil {
			s.err = fmt.Errorf("member %d: %w", k, one.err)
			return
		}
	}
}

// member returns the case of member k alone, for its inputs' At.
func (c Case) member(k int) Case {
	c.Inputs, c.Members = slices.Clone(c.Inputs), 0
	for i := range c.Inputs {
		in := &c.Inputs[i]
		in.Rows, in.Offset = c.N, in.Offset+k*c.N*in.Cols
	}
	return c
}

// memberOutputs reads one member of a batch as if it were the whole output.
type memberOutputs struct {
	Library
	batch  Case
	member int
}

func (m memberOutputs) Read(ctx context.Context, output int, positions []int) ([]float64, error) {
	size := m.batch.N * m.batch.N
	if isColumn := output == 0 && slices.Contains([]string{"solve", "eigh", "svd"}, m.batch.Op); isColumn {
		size = m.batch.N
	}
	shifted := make([]int, len(positions))
	for i, p := range positions {
		shifted[i] = m.member*size + p
	}
	return m.Library.Read(ctx, output, shifted)
}
