package mtx

import (
	"fmt"
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

// readSparse reads coordinates as a list of entries. It leaves repeats for the matrix to add up.
func (r *reader) readSparse() (*table.Table, error) {
	entries, values := new(table.Entries), table.Builder{Type: r.options.TypeOr(r.wide)}
	large := make(map[[2]int]complex128)
	add := func(i, j int, v complex128) error {
		if fit := values.Append(v); !r.options.AcceptsDecimal(fit, values.Type) {
			return r.options.Misfit(r.where(), v, values.Type, fit)
		}
		if err := r.checkSum(large, [2]int{i, j}, v, values.Type); err != nil {
			return err
		}
		if err := entries.Add(i, j); err != nil {
			return err
		}
		return values.Err()
	}
	var above, below bool
	err := r.eachEntry(2, func(v complex128) error {
		i, j, err := r.position()
		if err == nil {
			err = add(i, j, v)
		}
		switch {
		case err != nil || r.symmetry == general:
			return err
		case i == j && r.symmetry == skew && v != 0:
			return r.errorf(skewDiagonal)
		case i == j:
			return nil
		}
		above, below = above || i < j, below || i > j
		return add(j, i, r.symmetry.mirror(v))
	})
	if err == nil && above && below {
		err = r.checkOneTriangle(entries)
	}
	if err != nil {
		return nil, err
	}
	column, err := values.Column()
	if err != nil {
		return nil, err
	}
	entries.Values = column.Data
	return &table.Table{Array: table.Array{Type: values.Type, Rows: r.rows, Cols: r.cols}, Entries: entries}, nil
}

// checkSum refuses repeats whose sum overflows t. It keeps sums of only those few values that are
// so large that a matrix can have enough entries for that.
func (r *reader) checkSum(sums map[[2]int]complex128, at [2]int, v complex128, t driver.DType) error {
	largest := math.MaxFloat64
	if t.Real() == driver.Float32 {
		largest = math.MaxFloat32
	}
	magnitude := func(z complex128) float64 { return max(math.Abs(real(z)), math.Abs(imag(z))) }
	if size := magnitude(v); size > largest/driver.MaxElements && size <= largest {
		if sums[at] += v; magnitude(sums[at]) > largest {
			return r.options.Misfit(r.where(), "the sum of the repeated entries", t, table.Overflow)
		}
	}
	return nil
}

// checkOneTriangle refuses a file that gives an element and its mirror image too. Each entry off
// the diagonal is followed by its image.
func (r *reader) checkOneTriangle(e *table.Entries) error {
	// A key has the position in the lower triangle, and in its last bit on which side it was given.
	var keys []uint64
	for k := 0; k < len(e.Row); k++ {
		if i, j := uint64(e.Row[k]), uint64(e.Col[k]); i != j {
			keys = append(keys, max(i, j)<<32|min(i, j)<<1|(i-j)>>63)
			k++
		}
	}
	slices.Sort(keys)
	for k := 1; k < len(keys); k++ {
		if keys[k]^keys[k-1] == 1 {
			return table.Errorf(table.ErrFormat, "%s", r.bothTriangles(int(keys[k]>>32), int(uint32(keys[k])>>1)))
		}
	}
	return nil
}

const skewDiagonal = "the diagonal of a skew-symmetric matrix is zero, but this entry is not"

func (r *reader) bothTriangles(i, j int) string {
	return fmt.Sprintf("entries (%d, %d) and (%d, %d) are both given, but a %s file holds one triangle: "+
		"if it holds both, its banner must say general", i+1, j+1, j+1, i+1, symmetries[r.symmetry])
}
