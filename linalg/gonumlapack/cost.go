package gonumlapack

import "github.com/tilemat/tilemat/internal/gonumroute"

// This file decides where a call runs. Its figures are rough: near a boundary, either
// side takes about as long.

// threshold is the size from which tilemat's CPU back end is clearly faster than gonum.
type threshold struct {
	// side is the least shorter side of the matrix.
	side int
	// products is the least m·n·k, for a call that uses each element of an m×n matrix about k times.
	products float64
}

var (
	forFactors      = threshold{side: 32, products: 1 << 21}
	forSolves       = threshold{side: 64, products: 1 << 17} // and inverses
	forSpectra      = threshold{side: 16, products: 24 * 24 * 24}
	forSubstitution = threshold{side: 64} // and condition estimates
	forNorms        = threshold{side: 128}
)

// fewColumns is the most right-hand sides that are solved by substitution in the caller's slices.
const fewColumns = 4

// takes reports that a call is not too small.
func (im *Implementation) takes(least threshold, m, n, k int) bool {
	return im.strict || min(m, n) >= least.side && float64(m)*float64(n)*float64(k) >= least.products
}

// takesSolve is for nrhs columns and a triangle of order n.
func (im *Implementation) takesSolve(n, nrhs int) bool {
	return im.takes(forSolves, n, n, nrhs) || im.substitutes(n, nrhs)
}

// substitutes reports that a solve takes less time than a transfer of its triangle would.
func (im *Implementation) substitutes(n, nrhs int) bool {
	return !im.strict && nrhs <= fewColumns && im.takes(forSubstitution, n, n, nrhs)
}

// method describes a factorization of an m×n matrix, where m ≥ n.
type method struct {
	// products is the cost in multiples of m·n², and launches in multiples of n.
	products, launches float64
}

var (
	luMethod       = method{products: 1, launches: 1}
	choleskyMethod = method{products: 0.5, launches: 0.25}
	inverseMethod  = method{products: 1, launches: 0.1}
	qrMethod       = method{products: 2.5, launches: 1.5}
	eighMethod     = method{products: 8, launches: 4}
	svdMethod      = method{products: 16, launches: 7}
	eigMethod      = method{products: 40, launches: 30}
)

// on estimates a call that sends a to the device, and gets as much back.
func (f method) on(a matrix) gonumroute.Cost {
	n := float64(min(a.rows, a.cols))
	return gonumroute.Cost{Products: f.products * a.size() * n, Elements: 2 * a.size(), Launches: f.launches * n}
}

func svdCost(a, u, vt matrix) gonumroute.Cost {
	cost, k := svdMethod.on(a), float64(min(a.rows, a.cols))
	if a.size() >= 2*k*k { // a QR does the long part
		cost.Products = (qrMethod.products*a.size() + svdMethod.products*k*k) * k
	}
	cost.Products += 2 * (u.size() + vt.size()) * k
	cost.Elements = a.size() + u.size() + vt.size()
	return cost
}

// applyCost estimates a call that uses each element of a so many times for each of count
// rows or columns of b, and replaces b.
func applyCost(times float64, a, b matrix, count int) gonumroute.Cost {
	return gonumroute.Cost{
		Products: times * a.size() * float64(count), Elements: a.size() + 2*b.size(),
		Launches: inverseMethod.launches * float64(min(a.rows, a.cols)),
	}
}
