package devicetest

import (
	"math"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
)

// View is a way to lay a matrix out.
type View string

// The views.
const (
	Plain      View = "plain"
	Transposed View = "transposed"
	Conjugated View = "conjugated" // a conjugate transpose
	Block      View = "block"      // at an odd offset in a larger matrix
	Reversed   View = "reversed"   // every second row, with both strides negative
)

// Views lists every View.
var Views = []View{Plain, Transposed, Conjugated, Block, Reversed}

// Lay returns a rows×cols view of the given kind that shows data. The elements
// around it hold NaN, or for int32 a large number, so that reading one shows.
func Lay[T tilemat.Element](p tilemat.Place, view View, rows, cols int, data []T) *tilemat.Matrix[T] {
	poison := Narrow[T](complex(math.NaN(), 0))
	if Type[T]() == driver.Int32 {
		poison = Narrow[T](123456789)
	}
	// Every element is placed by the host, so that no kernel has a say.
	place := func(outerRows, outerCols int, conj bool, position func(i, j int) int) *tilemat.Matrix[T] {
		outer := make([]T, outerRows*outerCols)
		for k := range outer {
			outer[k] = poison
		}
		for k, v := range Widen(data) {
			if conj {
				v = complex(real(v), -imag(v))
			}
			outer[position(k/cols, k%cols)] = Narrow[T](v)
		}
		return tilemat.FromSlice(p, outerRows, outerCols, outer)
	}
	switch view {
	case Transposed:
		return place(cols, rows, false, func(i, j int) int { return j*rows + i }).T()
	case Conjugated:
		return place(cols, rows, true, func(i, j int) int { return j*rows + i }).H()
	case Block:
		return place(rows+2, cols+3, false, func(i, j int) int { return (i+1)*(cols+3) + j + 2 }).Block(1, 2, rows, cols)
	case Reversed:
		return place(2*rows, cols, false, func(i, j int) int { return (2*(rows-i)-1)*cols + cols - 1 - j }).Step(-2, -1)
	}
	return tilemat.FromSlice(p, rows, cols, data)
}
