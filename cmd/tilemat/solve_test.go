package main

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

func numbersIn(t *testing.T, csv string) []float64 {
	t.Helper()
	var numbers []float64
	for _, field := range strings.Fields(strings.ReplaceAll(csv, ",", " ")) {
		x, err := strconv.ParseFloat(field, 64)
		if err != nil {
			t.Fatal(err)
		}
		numbers = append(numbers, x)
	}
	return numbers
}

var solverFiles = map[string]string{
	"spd.csv": "2,1\n1,2\n", "rhs.csv": "4\n5\n", "singular.csv": "1,2\n2,4\n", "lopsided.csv": "1,2\n3,4\n",
	"near.csv": "1,1\n1,1.0000000000000002\n", "nan.csv": "1,nan\nnan,1\n", "vast.csv": "1e200,0\n0,-1e200\n",
	"hermitian.csv": "2,0+1j\n0-1j,2\n", "wide.csv": "3,0,0\n0,0,-4\n",
	"lower.csv": "2,nan\n1,2\n", "units.csv": "1e-30,2e-30\n3e30,4e30\n", "overflow.csv": "1e-308,0\n0,1e-308\n",
	"shear.csv": "1,2\n0,1\n", "spin.csv": "0,-1e6\n1e6,0\n",
}

func TestSolvers(t *testing.T) {
	inFolder(t, solverFiles)
	for _, c := range []struct {
		line, says string
		want       []float64
	}{
		{"solve spd.csv rhs.csv", "", []float64{1, 2}},
		{"solve near.csv near.csv", "warning", []float64{1, 0, 0, 1}},
		{"lstsq wide.csv rhs.csv", "", []float64{4.0 / 3, 0, -1.25}},
		{"lstsq singular.csv rhs.csv", "rank 1", []float64{0.56, 1.12}},
		{"lstsq spd.csv rhs.csv --tolerance 0.5", "rank 1", []float64{1.5, 1.5}},
		{"inv lopsided.csv", "", []float64{-2, 1, 1.5, -0.5}},
		{"det lopsided.csv", "", []float64{-2}},
		{"det singular.csv", "", []float64{0}},
		{"det vast.csv", "--log", []float64{math.Inf(-1)}},
		{"det vast.csv --log", "", []float64{-1, 400 * math.Ln10}},
		{"eigh spd.csv", "", []float64{1, 3}},
		{"eigh hermitian.csv --quiet", "", []float64{1, 3}},
		{"eigh lower.csv --triangle lower", "", []float64{1, 3}},
		{"eigh lopsided.csv --triangle upper", "", []float64{0, 5}},
		{"solve units.csv units.csv", "", []float64{1, 0, 0, 1}},
		{"svd wide.csv", "", []float64{4, 3}},
		{"svd wide.csv --rank 1", "", []float64{4}},
		{"eigh spd.csv --count 1", "", []float64{3}},
		{"eigh hermitian.csv --count 1 --smallest --quiet", "", []float64{1}},
		{"qr rhs.csv", "", []float64{math.Sqrt(41)}},
		{"chol lower.csv --triangle lower", "", []float64{math.Sqrt2, 0, math.Sqrt(0.5), math.Sqrt(1.5)}},
		{"expm shear.csv", "", []float64{math.E, 2 * math.E, 0, math.E}},
		{"expm spin.csv --type float32 -o out.npy", "warning", nil},
	} {
		got := succeed(t, strings.Fields(c.line+" --device cpu")...)
		values := numbersIn(t, got.stdout)
		same := len(values) == len(c.want)
		for i := 0; same && i < len(values); i++ {
			same = values[i] == c.want[i] || math.Abs(values[i]-c.want[i]) < 1e-14*(1+math.Abs(c.want[i]))
		}
		if !same || !strings.Contains(got.stderr, c.says) || c.says == "" && got.stderr != "" {
			t.Errorf("%s: got %v and %q, want %v and %q", c.line, values, got.stderr, c.want, c.says)
		}
	}
}

func TestSolversNameWhatIsWrong(t *testing.T) {
	inFolder(t, solverFiles)
	for _, c := range []struct {
		line, says string
		status     int
	}{
		{"solve singular.csv rhs.csv", "singular", exitFailure},
		{"solve wide.csv rhs.csv", "2×3", exitFailure},
		{"inv nan.csv", "NaN", exitFailure},
		{"svd nan.csv", "NaN", exitFailure},
		{"eigh lopsided.csv", "not symmetric", exitFailure},
		{"eigh lower.csv --triangle upper", "NaN", exitFailure},
		{"eigh spd.csv --triangle left", "lower or upper", exitUsage},
		{"lstsq overflow.csv rhs.csv", "overflows", exitFailure},
		{"lstsq spd.csv rhs.csv --tolerance -1", "--tolerance", exitUsage},
		{"eigh spd.csv --vectors -", "standard output", exitUsage},
		{"svd spd.csv --u u.npy --v ./u.npy", "u.npy", exitUsage},
		{"svd spd.csv --u u.xlsx", "xlsx", exitUsage},
		{"svd wide.csv --rank 3", "only 2 singular values", exitFailure},
		{"svd wide.csv --rank 0", "--rank", exitUsage},
		{"eigh spd.csv --count 3", "only 2 eigenvalues", exitFailure},
		{"eigh wide.csv --count 3", "must be square", exitFailure},
		{"eigh spd.csv --smallest", "--count", exitUsage},
		{"eig wide.csv", "2×3", exitFailure},
		{"eig nan.csv", "NaN", exitFailure},
		{"qr spd.csv --q -", "standard output", exitUsage},
		{"chol singular.csv", "not positive definite", exitFailure},
		{"chol lopsided.csv", "not symmetric", exitFailure},
		{"expm vast.csv", "overflows", exitFailure},
	} {
		got := execute(t, strings.Fields(c.line+" --device cpu")...)
		if got.status != c.status || got.stdout != "" || !strings.Contains(got.stderr, c.says) {
			t.Errorf("%s: got %+v, want status %d and %q", c.line, got, c.status, c.says)
		}
	}
}

func loadDense(t *testing.T, path string) *mat.Dense {
	t.Helper()
	file := loadFile(t, path)
	m := mat.NewDense(file.Rows, file.Cols, nil)
	m.Apply(func(i, j int, _ float64) float64 { return real(file.At(i*file.Cols + j)) }, m)
	return m
}

func TestVectorsRebuildTheMatrix(t *testing.T) {
	inFolder(t, solverFiles)
	succeed(t, strings.Fields("svd wide.csv -o s.npy --u u.mtx --v v.csv --device cpu")...)
	succeed(t, strings.Fields("eigh spd.csv -o w.npy --vectors z.npy --device cpu")...)
	for _, files := range [][4]string{{"wide.csv", "u.mtx", "s.npy", "v.csv"}, {"spd.csv", "z.npy", "w.npy", "z.npy"}} {
		var product mat.Dense
		values := mat.NewDiagDense(2, loadDense(t, files[2]).RawMatrix().Data)
		product.Product(loadDense(t, files[1]), values, loadDense(t, files[3]).T())
		if !mat.EqualApprox(&product, loadDense(t, files[0]), 1e-14) {
			t.Errorf("%s comes back as %v", files[0], mat.Formatted(&product))
		}
	}
}

// exactFit solves the normal equations in so many digits that they are harmless.
func exactFit(a, b *mat.Dense) []float64 {
	number := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(1000) }
	var both mat.Dense
	both.Augment(a, b)
	m, n := a.Dims()
	system := make([][]*big.Float, n)
	for i := range system {
		for j := range n + 1 {
			sum := number(0)
			for k := range m {
				sum.Add(sum, number(0).Mul(number(both.At(k, i)), number(both.At(k, j))))
			}
			system[i] = append(system[i], sum)
		}
	}
	for k, pivotRow := range system {
		for i, row := range system {
			factor := number(0).Quo(row[k], pivotRow[k])
			for j := 0; i != k && j <= n; j++ {
				row[j].Sub(row[j], number(0).Mul(factor, pivotRow[j]))
			}
		}
	}
	x := make([]float64, n)
	for i, row := range system {
		x[i], _ = number(0).Quo(row[n], row[i]).Float64()
	}
	return x
}

// householderFit is LAPACK's dgels, as gonum has it.
func householderFit(a, b *mat.Dense) []float64 {
	x, work := mat.DenseCopyOf(b), make([]float64, 1<<12)
	lapack64.Gels(blas.NoTrans, mat.DenseCopyOf(a).RawMatrix(), x.RawMatrix(), work, len(work))
	return x.RawMatrix().Data
}

func csvOf(m *mat.Dense) string {
	var text strings.Builder
	for i := range m.RawMatrix().Rows {
		text.WriteString(strings.ReplaceAll(strings.Trim(fmt.Sprint(m.RawRowView(i)), "[]"), " ", ",") + "\n")
	}
	return text.String()
}

func TestPolynomialFitsMatchHouseholderQR(t *testing.T) {
	devices := []string{"cpu"}
	if drivertest.Full() {
		devices = drivertest.Names()
	}
	for _, c := range []struct {
		from, to, noise float64
		points, degree  int
	}{
		{0, 1, 0, 100, 14}, {0, 1, 1e-3, 50, 17}, {0, 20, 0, 21, 5}, {0, 1000, 1, 200, 10},
		{-9, -3, 1e-2, 82, 10}, {1990, 2020, 1, 31, 5}, {1e-4, 1e-3, 1e-6, 40, 8},
	} {
		r := rand.New(rand.NewPCG(1, 2))
		a, b := mat.NewDense(c.points, c.degree+1, nil), mat.NewDense(c.points, 1, nil)
		for i := range c.points {
			share := float64(i) / float64(c.points-1)
			for j := range c.degree + 1 {
				a.Set(i, j, math.Pow(c.from+share*(c.to-c.from), float64(j)))
			}
			b.Set(i, 0, math.Exp(math.Sin(4*share))+c.noise*r.NormFloat64())
		}
		exact := exactFit(a, b)
		// digits counts those of the worst coefficient.
		digits := func(x []float64) float64 {
			worst := 0x1p-53
			for j, want := range exact {
				worst = max(worst, math.Abs(x[j]/want-1))
			}
			return -math.Log10(worst)
		}
		inFolder(t, map[string]string{"powers.csv": csvOf(a), "values.csv": csvOf(b)})
		for _, device := range devices {
			got := succeed(t, "lstsq", "powers.csv", "values.csv", "--device", device)
			ours, theirs := digits(numbersIn(t, got.stdout)), digits(householderFit(a, b))
			t.Logf("%+v on %s: %.1f digits, and LAPACK %.1f", c, device, ours, theirs)
			if !(ours >= theirs-2) || got.stderr != "" {
				t.Errorf("%+v on %s: too few digits, or the message %q", c, device, got.stderr)
			}
		}
	}
}
