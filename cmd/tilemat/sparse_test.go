package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// bandFile returns a coordinate file with three diagonals. The main one takes its values in turn.
func bandFile(rows, cols int, below, above float64, diagonal ...float64) string {
	var entries []string
	for i := range rows {
		for k, value := range []float64{below, diagonal[i%len(diagonal)], above} {
			if j := i + k - 1; j >= 0 && j < cols && value != 0 {
				entries = append(entries, fmt.Sprintln(i+1, j+1, value))
			}
		}
	}
	return fmt.Sprintf("%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n%s", rows, cols, len(entries), strings.Join(entries, ""))
}

func columnFile(rows int) string {
	var text strings.Builder
	for i := range rows {
		fmt.Fprintln(&text, 1+i%7)
	}
	return text.String()
}

const sparseOrder = 20

var sparseFiles = map[string]string{
	"definite.mtx":   bandFile(sparseOrder, sparseOrder, -1, -1, 2),
	"indefinite.mtx": bandFile(sparseOrder, sparseOrder, -2, -2, 1),
	"general.mtx":    bandFile(sparseOrder, sparseOrder, -1, 2, 4),
	"signs.mtx":      bandFile(sparseOrder, sparseOrder, 1, 1, 4, -4),
	"skew.mtx":       bandFile(sparseOrder, sparseOrder, -1, 1, 0),
	"tall.mtx":       bandFile(sparseOrder, sparseOrder-5, 1, -1, 3),
	"gaps.mtx":       bandFile(sparseOrder, sparseOrder, 0, 0, 1, 0),
	"rhs.csv":        columnFile(sparseOrder),
	"row.csv":        strings.Join(strings.Fields(columnFile(sparseOrder)), ",") + "\n",
	"small.csv":      "4,1\n1,3\n",
	"hermitian.mtx":  "%%MatrixMarket matrix coordinate complex hermitian\n2 2 3\n1 1 2 0\n2 1 0 1\n2 2 2 0\n",
}

func TestSparseSolvePicksItsMethod(t *testing.T) {
	inFolder(t, sparseFiles)
	for file, says := range map[string]string{
		"definite.mtx":   "matrix\ntilemat: CG took",
		"indefinite.mtx": "not positive definite: trying BiCGStab",
		"general.mtx":    "matrix\ntilemat: BiCGStab took",
		"signs.mtx":      "matrix\ntilemat: BiCGStab took",
		"skew.mtx":       "GMRES took",
		"tall.mtx":       "least-squares solution\ntilemat: LSMR took",
	} {
		got := succeed(t, "solve", file, "rhs.csv", "--sparse", "--tolerance", "1e-12", "-o", "x.npy", "--device", "cpu")
		a := loadDense(t, file)
		var want mat.Dense
		if err := want.Solve(a, loadDense(t, "rhs.csv")); err != nil {
			t.Fatal(err)
		}
		if x := loadDense(t, "x.npy"); !mat.EqualApprox(x, &want, 1e-12*mat.Cond(a, 2)*mat.Norm(&want, 2)) || !strings.Contains(got.stderr, says) {
			t.Errorf("%s: got %v and %q, want %v and %q", file, x.RawMatrix().Data, got.stderr, want.RawMatrix().Data, says)
		}
	}
}

func TestSparseGivesWhatDenseDoes(t *testing.T) {
	inFolder(t, sparseFiles)
	saveBatch(t, "batch.npy", [4]float64{1, 2, 3, 4}, [4]float64{5, 6, 7, 8})
	eachDevice(t, func(t *testing.T, device string) {
		lines := []string{"matmul general.mtx rhs.csv --type float32", "solve general.mtx rhs.csv --type float32 --tolerance 1e-6"}
		if device == "cpu" {
			lines = append(lines, "matmul row.csv tall.mtx", "matmul general.mtx general.mtx", "matmul general.mtx tall.mtx", "matmul small.csv small.csv",
				"matmul hermitian.mtx batch.npy", "matmul batch.npy hermitian.mtx", "solve hermitian.mtx small.csv", "solve small.csv hermitian.mtx",
				"solve general.mtx general.mtx --tolerance 1e-15", "eigh signs.mtx --count 3", "eigh signs.mtx --count 2 --smallest", "eigh hermitian.mtx --count 1")
		}
		for _, line := range lines {
			line += " --quiet --device " + device
			succeed(t, strings.Fields(line+" -o dense.npy")...)
			if got := succeed(t, strings.Fields(line+" -o sparse.npy --sparse")...); got.stderr != "" {
				t.Errorf("%s said %q", line, got.stderr)
			}
			expectClose(t, loadFile(t, "sparse.npy"), loadFile(t, "dense.npy"), 15*sparseOrder)
		}
	})
}

func TestSparseEigenvectors(t *testing.T) {
	inFolder(t, sparseFiles)
	succeed(t, strings.Fields("eigh definite.mtx --count 2 --smallest --sparse -o w.npy --vectors z.csv --device cpu")...)
	values, z := loadDense(t, "w.npy"), loadDense(t, "z.csv")
	for k := range 2 {
		angle, overlap := float64(k+1)*math.Pi/(sparseOrder+1), 0.0
		for i := range sparseOrder {
			overlap += z.At(i, k) * math.Sin(float64(i+1)*angle) * math.Sqrt(2.0/(sparseOrder+1))
		}
		if !(math.Abs(values.At(k, 0)-2+2*math.Cos(angle)) < 1e-8 && math.Abs(math.Abs(overlap)-1) < 1e-8) {
			t.Errorf("mode %d has the value %v, and a cosine of %v with the true one", k, values.At(k, 0), overlap)
		}
	}
}

func TestAFileThatWouldNotFitIsSparseByItself(t *testing.T) {
	const n = 100000
	file := bandFile(n, n, 0, 0, append(slices.Repeat([]float64{2}, n-1), 4)...)
	inFolder(t, map[string]string{"large.mtx": file, "rhs.csv": columnFile(n)})
	for line, want := range map[string]float64{"solve - rhs.csv": 0.5, "matmul large.mtx rhs.csv": 2, "eigh large.mtx --count 1": 4} {
		got := executeWith(t.Context(), file, strings.Fields(line+" --quiet --device cpu")...)
		if got.status != 0 || !strings.Contains(got.stderr, "would not fit dense") || !(math.Abs(numbersIn(t, got.stdout)[0]/want-1) < 1e-8) {
			t.Errorf("%s: got the status %d, %q and %.30q", line, got.status, got.stderr, got.stdout)
		}
	}
	for _, line := range []string{"eigh large.mtx", "inv large.mtx", "eigh large.mtx --count 1 --triangle lower"} {
		if got := execute(t, strings.Fields(line)...); got.status != exitFailure || !strings.Contains(got.stderr, "size limit") {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func TestHintWhereSparseWouldBeFaster(t *testing.T) {
	inFolder(t, map[string]string{
		"large.mtx": bandFile(2000, 2000, 1, 1, 2), "large.csv": columnFile(2000), "little.mtx": bandFile(200, 200, 1, 1, 2), "little.csv": columnFile(200),
	})
	for line, hints := range map[string]bool{"large.mtx large.csv": true, "large.mtx large.csv --quiet": false, "little.mtx little.csv": false} {
		if got := succeed(t, strings.Fields("matmul --device cpu "+line)...); strings.Contains(got.stderr, "--sparse") != hints || !hints && got.stderr != "" {
			t.Errorf("%s said %q", line, got.stderr)
		}
	}
}

func TestAnIterationThatGivesUpWritesItsIterateAndFails(t *testing.T) {
	inFolder(t, sparseFiles)
	for line, rows := range map[string]int{
		"solve definite.mtx rhs.csv --max-steps 2": sparseOrder, "solve gaps.mtx rhs.csv": sparseOrder, "eigh definite.mtx --count 1 --max-steps 1": 1,
	} {
		got := execute(t, strings.Fields(line+" --sparse --device cpu")...)
		x := numbersIn(t, got.stdout)
		if got.status != exitFailure || !strings.Contains(got.stderr, "no convergence") || len(x) != rows || slices.ContainsFunc(x, math.IsNaN) {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func TestSparseCommandsNameWhatIsWrong(t *testing.T) {
	inFolder(t, sparseFiles)
	saveBatch(t, "batch.npy", [4]float64{1, 2, 3, 4})
	for _, c := range []struct {
		line, says string
		status     int
	}{
		{"solve definite.mtx small.csv", "20 rows", exitFailure},
		{"solve batch.npy small.csv --stacked", "batch", exitFailure},
		{"solve small.csv batch.npy --stacked", "batch", exitFailure},
		{"solve definite.mtx rhs.csv --tolerance 2", "--tolerance", exitUsage},
		{"solve definite.mtx rhs.csv --max-steps 0", "--max-steps", exitUsage},
		{"matmul rhs.csv tall.mtx", "20×1 by 20×15", exitFailure},
		{"eigh general.mtx --count 1", "not symmetric", exitFailure},
		{"eigh definite.mtx --count 21", "21", exitFailure},
		{"matmul general.mtx general.mtx --max-bytes 3000", "only one of the two", exitFailure},
		{"eigh definite.mtx", "--count", exitUsage},
		{"eigh definite.mtx --count 1 --triangle lower", "--triangle", exitUsage},
	} {
		got := execute(t, strings.Fields(c.line+" --sparse --device cpu")...)
		if got.status != c.status || got.stdout != "" || !strings.Contains(got.stderr, c.says) {
			t.Errorf("%s: got %+v, want status %d and %q", c.line, got, c.status, c.says)
		}
	}
}
