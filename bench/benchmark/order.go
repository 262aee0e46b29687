package benchmark

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
)

// topCount is the k of the case "rowTop".
const topCount = 10

// Ordering returns a case on one real m×n matrix. It is one of
//
//	rowSort        each row, ascending
//	rowArgSort     the indices of a stable sort of each row
//	rowTop         the K greatest of each row, best first; their indices are computed too
//	columnMedians  the median of each column; of two middle elements, either will also do
func Ordering(t driver.DType, op string, m, n int) Case {
	k := min(topCount, n)
	label := map[string]string{
		"rowSort": "sort of each row", "rowArgSort": "argsort of each row", "rowTop": fmt.Sprintf("top %d of each row", k), "columnMedians": "median of each column",
	}[op]
	return Case{Op: op, Type: t.String(), Inputs: uniforms([2]int{m, n}, [2]int{1, 1}), M: m, N: n, K: k, Label: fmt.Sprintf("%s, %d×%d", label, m, n)}
}

// ranked is an element of a line, rounded to a case's type, and its place there.
type ranked struct {
	value float64
	place int
}

func sortedLine(t driver.DType, n int, value func(k int) float64) []ranked {
	line := make([]ranked, n)
	for k := range line {
		if line[k] = (ranked{value(k), k}); t == driver.Float32 {
			line[k].value = float64(float32(line[k].value))
		}
	}
	slices.SortFunc(line, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.value, b.value), a.place-b.place) })
	return line
}

func orderReferences(c Case) map[string]reference {
	t, a, rows := c.DType(), c.Inputs[0].At, map[int][]ranked{}
	row := func(i int) []ranked {
		if rows[i] == nil {
			rows[i] = sortedLine(t, c.N, func(k int) float64 { return a(i, k) })
		}
		return rows[i]
	}
	return map[string]reference{
		"rowSort":    {c.M, c.N, func(i, j int) expected { return expected{value: row(i)[j].value} }},
		"rowArgSort": {c.M, c.N, func(i, j int) expected { return expected{value: float64(row(i)[j].place)} }},
		"rowTop":     {c.M, c.K, func(i, j int) expected { return expected{value: row(i)[c.N-1-j].value} }},
		"columnMedians": {1, c.N, func(_, j int) expected {
			column := sortedLine(t, c.M, func(k int) float64 { return a(k, j) })
			low, high := column[(c.M-1)/2].value, column[c.M/2].value
			return expected{(low + high) / 2, (high-low)/2 + t.Epsilon()*max(high, -low)}
		}},
	}
}

func (t *trial[T]) orderStep(c Case) func() error {
	a := t.inputs[0]
	return map[string]func() error{
		"rowSort":       func() error { return t.keep(a.Sort(tilemat.PerRow)) },
		"rowArgSort":    func() error { return t.keepIndices(a.ArgSort(tilemat.PerRow)) },
		"columnMedians": func() error { return t.keep(a.Median(tilemat.PerColumn)) },
		"rowTop": func() error {
			values, indices := a.TopK(c.K, tilemat.PerRow)
			indices.Free()
			return t.keep(values)
		},
	}[c.Op]
}
