package benchmark

import "math"

// Kind is the structure of an input.
type Kind string

// The kinds of input. One that is symmetric and has more rows than columns is
// a stack of different square matrices.
const (
	// Uniform is drawn from [−1, 1).
	Uniform Kind = "uniform"
	// Decaying is Uniform, with column j divided by j+1.
	Decaying Kind = "decaying"
	// Symmetric is Uniform, but for its symmetry.
	Symmetric Kind = "symmetric"
	// NearIdentity is symmetric with a unit diagonal, and so small elsewhere that
	// it is positive definite and its triangles are well conditioned.
	NearIdentity Kind = "near-identity"
	// Grid and Graph are sparse, and sparse.go makes them. Their three rows hold each
	// entry's row, column and value. Repeated entries add up.
	Grid  Kind = "grid"
	Graph Kind = "graph"
)

// uniformPeriod is the count of values after which a Uniform input repeats, so
// that a large one is made at the speed of a copy. As a prime, it divides no row.
const uniformPeriod = 1_000_003

// Input is a matrix of random values that are the same in every process. Its
// element at row-major position p is Cycle()[(Offset+p) % len(Cycle())].
type Input struct {
	Kind   Kind `json:"kind"`
	Rows   int  `json:"rows"`
	Cols   int  `json:"cols"`
	Offset int  `json:"offset"`
	// Order is the count of rows and columns of a sparse matrix, and 0 for a dense one.
	Order int `json:"order"`
}

// uniforms returns unrelated inputs of the given shapes.
func uniforms(shapes ...[2]int) []Input {
	inputs := make([]Input, len(shapes))
	for i, shape := range shapes {
		inputs[i] = Input{Kind: Uniform, Rows: shape[0], Cols: shape[1], Offset: i * 314_159}
	}
	return inputs
}

// draw returns value i of a fixed sequence in [−1, 1), by SplitMix64.
func draw(i int) float64 {
	z := uint64(i+1) * 0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return float64(int64(z^z>>31)>>11) * 0x1p-52
}

// At returns element (i, j), before it is rounded to a case's type.
func (in Input) At(i, j int) float64 {
	switch in.Kind {
	case Uniform:
		return draw((in.Offset + i*in.Cols + j) % uniformPeriod)
	case Decaying:
		return draw(in.Offset+i*in.Cols+j) / float64(j+1)
	}
	top := i - i%in.Cols // of the square matrix that holds row i
	i -= top
	value := draw(in.Offset + (top+max(i, j))*in.Cols + min(i, j))
	switch {
	case in.Kind == Symmetric:
		return value
	case i == j:
		return 1
	}
	return value / (8 * math.Sqrt(float64(in.Cols)))
}

// Cycle returns the values that the input repeats. All Uniform inputs have the same.
func (in Input) Cycle() []float64 {
	if in.Kind == Uniform {
		in = Input{Kind: Uniform, Rows: 1, Cols: uniformPeriod}
	}
	return Data[float64](in)
}

// Data returns an input's elements in row-major order.
func Data[T float32 | float64](in Input) []T {
	if in.Order > 0 {
		return sparseData[T](in)
	}
	data := make([]T, in.Rows*in.Cols)
	fresh := len(data)
	if in.Kind == Uniform {
		fresh = min(fresh, uniformPeriod)
	}
	for p := range fresh {
		data[p] = T(in.At(p/in.Cols, p%in.Cols))
	}
	for p := fresh; p < len(data); p += fresh {
		copy(data[p:], data[:fresh])
	}
	return data
}
