package npy

import "github.com/tilemat/tilemat/internal/matfile/table"

// toRowMajor reorders an array whose data is in Fortran order, where the first
// index varies fastest. In a batch, that is the member's.
func toRowMajor(a table.Array) (table.Array, error) {
	if !a.IsBatch {
		a.Rows, a.Cols = a.Cols, a.Rows
		return a.Transposed()
	}
	ordered, err := a.Zeros(a.Type)
	if err != nil || a.Len() == 0 {
		return ordered, err
	}
	const band = 32 // members moved together, so that reads use whole cache lines
	size := a.Type.Size()
	for first := 0; first < a.Count; first += band {
		for i := range a.Rows {
			for j := range a.Cols {
				for k := first; k < min(first+band, a.Count); k++ {
					from, to := (j*a.Rows+i)*a.Count+k, (k*a.Rows+i)*a.Cols+j
					copy(ordered.Data[to*size:][:size], a.Data[from*size:])
				}
			}
		}
	}
	return ordered, nil
}
