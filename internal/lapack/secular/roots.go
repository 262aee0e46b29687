package secular

import "math"

const epsilon = 0x1p-52

// equation is 1 + Σ zⱼ²/(pⱼ − λ) = 0, with distinct ascending poles pⱼ and no
// zⱼ of 0. Root i lies between poles i and i+1, and the last above every pole.
//
// A root is kept as an offset from the nearer pole. That gives every pⱼ − λ to
// full relative accuracy, on which the orthogonality of the vectors rests.
type equation struct {
	d, z []float64
	// mate makes pᵢ − pⱼ = (dᵢ − dⱼ)(mateᵢ + mateⱼ). It is ½ where the poles are
	// d, and d where they are d².
	mate   []float64
	origin []int
	offset []float64
}

// gap returns pᵢ − pⱼ.
func (q *equation) gap(i, j int) float64 {
	return (q.d[i] - q.d[j]) * (q.mate[i] + q.mate[j])
}

// solve finds the roots, then replaces z by the vector for which they are exact.
func (q *equation) solve() {
	n := len(q.d)
	q.origin, q.offset = make([]int, n), make([]float64, n)
	inParallel(n, n, func(lo, hi int) {
		poles := make([]float64, n)
		for i := lo; i < hi; i++ {
			q.origin[i], q.offset[i] = q.root(i, poles)
		}
	})
	// Löwner's formula, as Gu and Eisenstat use it.
	inParallel(n, n, func(lo, hi int) {
		for j := lo; j < hi; j++ {
			product := q.offset[j] - q.gap(j, q.origin[j])
			for i, origin := range q.origin {
				if i != j {
					product *= (q.offset[i] - q.gap(j, origin)) / q.gap(i, j)
				}
			}
			q.z[j] = math.Copysign(math.Sqrt(math.Abs(product)), q.z[j])
		}
	})
}

// terms returns Σ zⱼ²/(polesⱼ − x) and its derivative.
func terms(poles, z []float64, x float64) (sum, slope float64) {
	z = z[:len(poles)]
	for j, p := range poles {
		t := z[j] / (p - x)
		sum += t * z[j]
		slope += t * t
	}
	return sum, slope
}

// root returns root i. It overwrites poles.
func (q *equation) root(i int, poles []float64) (origin int, x float64) {
	shiftTo := func(o int) {
		origin = o
		for j := range poles {
			poles[j] = q.gap(j, o)
		}
	}
	shiftTo(i)
	last := i == len(poles)-1
	if last {
		for _, z := range q.z {
			x += z * z
		}
	} else {
		x = poles[i+1] / 2
	}
	// The root's distance from the origin lies between near and far.
	near, far := 0x1p-1000, x
	for step := 0; ; step++ {
		left, leftSlope := terms(poles[:i+1], q.z, x)
		right, rightSlope := terms(poles[i+1:], q.z[i+1:], x)
		f := 1 + left + right
		if step == 0 && f < 0 && !last {
			shiftTo(i + 1)
			x = -x
		}
		if (f > 0) == (x > 0) {
			far = math.Abs(x)
		} else {
			near = math.Abs(x)
		}
		if !(math.Abs(f) > 2*epsilon*(1-left+right)) || far-near <= 2*epsilon*far {
			return origin, x
		}

		// Stand one pole in for each side, matching its value and slope.
		toLeft := poles[i] - x
		c, a := f-leftSlope*toLeft, leftSlope*toLeft*toLeft
		next := a / c
		if !last {
			toRight := poles[i+1] - x
			c -= rightSlope * toRight
			b := rightSlope * toRight * toRight
			if origin == i {
				next = twoPoleRoot(c, a, b, poles[i+1])
			} else {
				next = twoPoleRoot(c, b, a, poles[i])
			}
		}
		if math.Abs(next-x) <= 2*epsilon*math.Abs(x) {
			return origin, x
		}
		// Halving the bracket's logarithm bounds the steps where the model is poor.
		size := next * math.Copysign(1, x)
		if !(near < size && size < far) || step > 10 && step%2 == 0 {
			next = math.Copysign(math.Sqrt(near)*math.Sqrt(far), x)
			if next == x {
				return origin, x
			}
		}
		x = next
	}
}

// twoPoleRoot returns the x between 0 and g at which c − a/x + b/(g − x) is 0.
func twoPoleRoot(c, a, b, g float64) float64 {
	middle := c*g + a + b
	root := math.Hypot(c*g-a+b, 2*math.Sqrt(a)*math.Sqrt(b))
	if middle > 0 {
		return 2 * a / (middle + root) * g
	}
	return (middle - root) / (2 * c)
}
