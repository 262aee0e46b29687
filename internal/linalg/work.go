package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// These functions estimate the work of the algorithms, in the units of driver.Op.Cost.
// The throttle reports progress as a fraction of that.

func sides(a *view) (long, short float64) {
	return float64(max(a.Rows, a.Cols)), float64(min(a.Rows, a.Cols))
}

// solveWork is that of applying a factorization of a to so many columns.
func solveWork(a *view, columns int) float64 {
	return float64(a.Rows) * float64(a.Cols) * float64(columns+4*probeVectors)
}

func luWork(a *view) float64 {
	m, n := sides(a)
	return n*n*(m-n/3)/2 + driver.PanelCost*min(n, driver.MaxLUPanel)*n*(m-n/2)/2
}

func qrWork(a *view) float64 {
	m, n := sides(a)
	return n*n*(m-n/3) + driver.ReflectCost*min(n, 96)*n*(m-n/2)/2
}

func choleskyQRWork(a *view) float64 {
	m, n := sides(a)
	return 3 * n * n * m
}

func svdWork(a *view, vectors bool) float64 {
	m, n := sides(a)
	work := driver.ReflectCost * n * n * (m - n/3)
	if m >= 2*n {
		work = qrWork(a) + driver.ReflectCost*n*n*n*2/3
	}
	if vectors {
		work += 2*m*n*n + 2*n*n*n
	}
	return work
}

func powerWork(a *view, p int) float64 {
	return (1 + 1.5*math.Log2(1+math.Abs(float64(p)))) * solveWork(a, a.Rows)
}

func expmWork(a *view) float64 { return 14 * solveWork(a, a.Rows) }
