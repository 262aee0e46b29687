package small

import "math"

// Limits say what is well behaved, for data of one precision.
type Limits struct {
	// Magnitude and its reciprocal bound the 1-norm of a column. Within them, no result
	// can overflow, and no product of two elements.
	Magnitude float64
	// Condition bounds the estimated condition number. It is so far under 1/ε that
	// another estimate would not reach that.
	Condition float64
	// Asymmetry bounds the relative difference of the triangles, at about √ε/2.
	Asymmetry float64
	// RowRatio bounds the largest 1-norm of a row over the least. Partial pivoting
	// chooses poorly among rows that are in different units.
	RowRatio float64
	// Growth bounds an element of U over the 1-norm of its column of A.
	Growth float64
	// Epsilon is ε, and Largest the largest finite number.
	Epsilon, Largest float64
}

// The limits for data that came as float32, and as float64.
var (
	Single = Limits{Magnitude: 0x1p24, Condition: 0x1p19, Asymmetry: 0x1p-13, RowRatio: 256, Growth: 8, Epsilon: 0x1p-23, Largest: math.MaxFloat32}
	Double = Limits{Magnitude: 0x1p256, Condition: 0x1p42, Asymmetry: 0x1p-27, RowRatio: 256, Growth: 8, Epsilon: 0x1p-52, Largest: math.MaxFloat64}
)

// safe reports whether a magnitude is within the limits. NaN is not.
//
//go:noinline
func (l *Limits) safe(x float64) bool { return x <= l.Magnitude && x*l.Magnitude >= 1 }

// norms are the 1-norms of the rows and of the columns of a matrix.
type norms struct{ rows, columns []float64 }

func (w *Workspace) norms(a *Matrix) norms {
	sums := w.vector(a.Rows + a.Cols)
	rows, columns := sums[:a.Rows], sums[a.Rows:]
	if a.Cols > 1 {
		a.block(0, 0, a.Rows).Norms(rows, columns)
	} else {
		for i := range rows {
			rows[i] = math.Abs(a.Data[i])
			columns[0] += rows[i]
		}
	}
	return norms{rows, columns[:a.Cols]}
}

// extremes returns the least and the largest of some magnitudes. If one is NaN, so is most.
//
//go:noinline
func extremes(values []float64) (least, most float64) {
	least = values[0]
	for _, x := range values {
		// In wasm, min and max are slow calls.
		if x < least {
			least = x
		}
		if x > most || math.IsNaN(x) {
			most = x
		}
	}
	return least, most
}

// SafeRightSide reports whether each column of b is 0, or within the limits.
func (w *Workspace) SafeRightSide(b *Matrix, limits *Limits) bool {
	return limits.safeOrZero(w.norms(b).columns)
}

//go:noinline
func (l *Limits) safeOrZero(magnitudes []float64) bool {
	for _, x := range magnitudes {
		if x != 0 && !l.safe(x) {
			return false
		}
	}
	return true
}

// Mirror copies one triangle of a square matrix onto the other.
func (a *Matrix) Mirror(fromLower bool) {
	from, to := a.Stride, 1
	if !fromLower {
		from, to = to, from
	}
	for i := range a.Rows {
		for j := range i {
			a.Data[i*to+j*from] = a.Data[i*from+j*to]
		}
	}
}

// Symmetrize replaces the triangles of a by their mean, and returns their largest
// difference. Where one holds NaN, both then do.
func (a *Matrix) Symmetrize() (asymmetry float64) {
	data, stride := a.Data, a.Stride
	for i := 1; i < a.Rows; i++ {
		row := data[i*stride:][:i]
		for j, x := range row {
			if y := data[j*stride+i]; x != y {
				if difference := math.Abs(x - y); difference > asymmetry {
					asymmetry = difference
				}
				row[j], data[j*stride+i] = (x+y)/2, (x+y)/2
			}
		}
	}
	return asymmetry
}

// Largest returns the largest magnitude of an element, or NaN if there is one.
func (a *Matrix) Largest() float64 { return largest(a.Data, len(a.Data), 1) }

// largest is Largest for so many elements, a step apart.
//
//go:noinline
func largest(values []float64, count, step int) (most float64) {
	for i := range count {
		if x := math.Abs(values[i*step]); x > most || math.IsNaN(x) {
			most = x
		}
	}
	return most
}

// reaches reports whether an element has at least that magnitude.
func (a *Matrix) reaches(magnitude float64) bool {
	for _, x := range a.Data {
		if math.Abs(x) >= magnitude {
			return true
		}
	}
	return false
}
