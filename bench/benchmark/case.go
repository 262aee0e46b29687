// Package benchmark holds what `tilemat bench` and the harness in the folder above share:
// the cases, their references, the timing method, and tilemat's side of each case.
package benchmark

import (
	"fmt"

	"github.com/tilemat/tilemat/internal/driver"
)

// Case is one operation on given inputs. Libraries in other languages get it as JSON.
//
// Complex inputs and outputs are passed as real matrices of twice the columns,
// with each element's real and imaginary parts side by side.
type Case struct {
	Op     string  `json:"op"`
	Type   string  `json:"type"`
	Inputs []Input `json:"inputs"`
	// InPlace says that the operation overwrites its last input.
	InPlace bool `json:"inPlace"`

	// A product is M×K by K×N after the transposes. The inputs of a batch are
	// its matrices, one below another. A Routine has only N, Convolution says what
	// it has, and the other cases take M×N.
	M      int  `json:"m"`
	N      int  `json:"n"`
	K      int  `json:"k"`
	Batch  int  `json:"batch"`
	TransA bool `json:"transA"`
	TransB bool `json:"transB"`
	// Members is the count of matrices in a BatchSolver, and 0 in any other case.
	Members int `json:"members"`

	Label string `json:"-"`
	// Work is the floating-point operations of a product, and the bytes that a
	// case of Bandwidth must read and write. It is 0 for the others.
	Work float64 `json:"-"`
}

// DType returns the case's element type.
func (c Case) DType() driver.DType {
	for _, t := range []driver.DType{driver.Float64, driver.Float16, driver.Complex64, driver.Complex128} {
		if c.Type == t.String() {
			return t
		}
	}
	return driver.Float32
}

// parts returns the count of real numbers in an element.
func parts(t driver.DType) int { return t.Size() / t.Real().Size() }

// Product returns the case of an m×k by k×n product. A library may write it
// into a matrix that it has made before.
func Product(t driver.DType, m, n, k int) Case {
	label := fmt.Sprintf("%d×%d by %d×%d", m, k, k, n)
	if m == n && n == k {
		label = fmt.Sprint(n, "²")
	}
	p := parts(t)
	return Case{
		Op: "gemm", Type: t.String(), Inputs: uniforms([2]int{m, p * k}, [2]int{k, p * n}), M: m, N: n, K: k, Batch: 1,
		Label: label, Work: float64(2*p*p) * float64(m) * float64(n) * float64(k),
	}
}

// NewProduct is an n×n Product whose result must be allocated by each call.
func NewProduct(t driver.DType, n int) Case {
	c := Product(t, n, n, n)
	c.Op, c.Label = "matmul", c.Label+", new result"
	return c
}

// ReadProduct is a NewProduct whose result each call also reads into a new slice.
func ReadProduct(t driver.DType, n int) Case {
	c := Product(t, n, n, n)
	c.Op, c.Label = "matmulRead", "product, "+c.Label+", result read"
	return c
}

// Transposed is an n×n Product with one or both factors transposed.
func Transposed(t driver.DType, n int, a, b bool) Case {
	c, mark := Product(t, n, n, n), map[bool]string{true: "ᵀ"}
	c.TransA, c.TransB, c.Label = a, b, fmt.Sprintf("%s, A%sB%s", c.Label, mark[a], mark[b])
	return c
}

// Batched is count products of n×n matrices.
func Batched(t driver.DType, count, n int) Case {
	c, stack := Product(t, n, n, n), [2]int{count * n, n}
	c.Inputs, c.Batch = uniforms(stack, stack), count
	c.Label, c.Work = fmt.Sprintf("%d of %s", count, c.Label), c.Work*float64(count)
	return c
}

// Bandwidth returns the cases that memory limits, on two n×n matrices a and b and
// a vector. The first is a plain copy. The chain is tanh((a + b)·a/2 − b).
func Bandwidth(t driver.DType, n int) []Case {
	var cases []Case
	for _, c := range []struct {
		op, label string
		passes    float64
	}{
		{"copy", "copy", 2}, {"add", "add", 3}, {"chain", "fused chain of five", 3}, {"transpose", "transposed copy", 2},
		{"softmax", "softmax", 2}, {"sum", "sum", 1}, {"rowSums", "sum of each row", 1}, {"columnSums", "sum of each column", 1},
		{"max", "max", 1}, {"matvec", "A·x", 1}, {"vecmat", "Aᵀ·x", 1},
	} {
		cases = append(cases, Case{
			Op: c.op, Type: t.String(), Inputs: uniforms([2]int{n, n}, [2]int{n, n}, [2]int{n, 1}), M: n, N: n,
			Label: fmt.Sprintf("%s, %d²", c.label, n), Work: c.passes * float64(n) * float64(n) * float64(t.Size()),
		})
	}
	return cases
}

// Sums returns the sums and cumulative sums of an m×n matrix, in each direction
// that has more than one element.
func Sums(t driver.DType, m, n int) []Case {
	var cases []Case
	for _, c := range []struct {
		op, label string
		length    int
	}{
		{"rowSums", "sum of each row", n}, {"columnSums", "sum of each column", m},
		{"rowScans", "cumulative sum of each row", n}, {"columnScans", "cumulative sum of each column", m},
	} {
		if c.length > 1 {
			cases = append(cases, Case{
				Op: c.op, Type: t.String(), Inputs: uniforms([2]int{m, n}, [2]int{1, 1}), M: m, N: n, Label: fmt.Sprintf("%s, %d×%d", c.label, m, n),
			})
		}
	}
	return cases
}

// exponent is that of the case "pow". No library has a shortcut for it.
const exponent = 1.7

// Operation returns a case on one m×n matrix a. It is one of
//
//	pow                   |a| to the power of 1.7, where |a| is made beforehand
//	matvec                a times a vector
//	rowSums               the sum of each row
//	rowArgMin, rowArgMax  the index of each row's least or greatest element
//	random                an m×n matrix that is drawn evenly from [0, 1)
//	permutation           the numbers below m in a random order, for n = 1
func Operation(t driver.DType, op string, m, n int) Case {
	label := map[string]string{
		"pow": "power", "matvec": "A·x", "rowSums": "sum of each row", "rowArgMin": "argmin of each row", "rowArgMax": "argmax of each row",
		"random": "uniform random", "permutation": "random permutation",
	}[op]
	c := Case{Op: op, Type: t.String(), Inputs: uniforms([2]int{m, n}, [2]int{n, 1}), M: m, N: n, Label: fmt.Sprintf("%s, %d×%d", label, m, n)}
	if op == "random" || op == "permutation" {
		c.Inputs = uniforms([2]int{1, 1})
	}
	return c
}

// Convolution returns the cross-correlation of an image of N×N pixels with M kernels
// of K×K taps, for an odd K. The image has M channels, and zeros around it keep its size.
func Convolution(t driver.DType, channels, side, taps int) Case {
	label := fmt.Sprintf("%d² by %d×%d", side, taps, taps)
	if channels > 1 {
		label = fmt.Sprintf("%d channels of %s", channels, label)
	}
	return Case{
		Op: "convgemm", Type: t.String(), Inputs: uniforms([2]int{channels, side * side}, [2]int{channels, channels * taps * taps}),
		M: channels, N: side, K: taps, Label: "convolution, " + label,
	}
}

// Routine returns the case of a BLAS routine of order n, as references describes
// it. Matrices are column-major, so each is the transpose of its input.
func Routine(t driver.DType, op string, n int) Case {
	vector, square := [2]int{n, 1}, [2]int{n, n}
	c := Case{Op: op, Type: t.String(), N: n, InPlace: op != "dot" && op != "nrm2", Label: fmt.Sprintf("%s, %d²", op, n)}
	c.Inputs = uniforms(map[string][][2]int{
		"axpy": {vector, vector}, "dot": {vector, vector}, "nrm2": {vector},
		"gemv": {square, vector, vector}, "ger": {vector, vector, square},
		"symm": {square, square, square}, "syrk": {square, square}, "trmm": {square, square}, "trsm": {square, square},
	}[op]...)
	switch op {
	case "axpy", "dot", "nrm2":
		c.Label = fmt.Sprintf("%s, %d", op, n)
	case "trmm", "trsm":
		c.Inputs[0].Kind = NearIdentity
	}
	return c
}

// Solver returns a case of order n. Its outputs are, for
//
//	solve       x, for one right-hand side
//	inverse     the inverse
//	expm        the exponential
//	cholesky    the lower factor
//	qr          Q and R, which may be formed after the timing
//	eigh        the values, and the vectors as columns
//	eighValues  the values
//	svd         the values, U and V
//
// Only solve may be complex.
func Solver(t driver.DType, op string, n int) Case {
	p := parts(t)
	c := Case{Op: op, Type: t.String(), Inputs: uniforms([2]int{n, p * n}, [2]int{n, p}), M: n, N: n, Label: fmt.Sprintf("%s, %d", op, n)}
	switch op {
	case "cholesky":
		c.Inputs[0].Kind = NearIdentity
	case "eigh", "eighValues":
		c.Inputs[0].Kind = Symmetric
	}
	return c
}

// BatchSolver is a real Solver for each of count matrices. Its inputs and outputs
// hold the members one below another.
func BatchSolver(t driver.DType, op string, count, n int) Case {
	c := Solver(t, op, n)
	for i := range c.Inputs {
		c.Inputs[i].Rows *= count
	}
	c.Members, c.Label = count, fmt.Sprintf("%s, %d of %d²", op, count, n)
	return c
}

// Tall returns a solver's case on an m×n matrix, with m > n. Its outputs are, for
//
//	lstsq  x, for one right-hand side
//	svd    the values, the thin U and V
//	pca    the variances of the principal components, and their directions as columns
func Tall(t driver.DType, op string, m, n int) Case {
	return Case{Op: op, Type: t.String(), Inputs: uniforms([2]int{m, n}, [2]int{m, 1}), M: m, N: n, Label: fmt.Sprintf("%s, %d×%d", op, m, n)}
}
