package main

import (
	"math"
	"math/cmplx"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestFactorsRebuildTheMatrix(t *testing.T) {
	inFolder(t, solverFiles)
	a := loadDense(t, "a.csv")
	succeed(t, strings.Fields("qr a.csv -o r.npy --q q.mtx --device cpu")...)
	q, r := loadDense(t, "q.mtx"), loadDense(t, "r.npy")
	var product mat.Dense
	if product.Mul(q, r); !mat.EqualApprox(&product, a, 1e-13) || r.At(1, 0) != 0 {
		t.Errorf("Q·R is %v", mat.Formatted(&product))
	}

	// The best approximation of rank 2 is off by the third singular value.
	succeed(t, strings.Fields("svd a.csv --rank 2 -o s.npy --u u.npy --v v.npy --device cpu")...)
	product.Product(loadDense(t, "u.npy"), mat.NewDiagDense(2, loadDense(t, "s.npy").RawMatrix().Data), loadDense(t, "v.npy").T())
	product.Sub(a, &product)
	var whole, rest mat.SVD
	if !whole.Factorize(a, mat.SVDNone) || !rest.Factorize(&product, mat.SVDNone) || math.Abs(rest.Values(nil)[0]/whole.Values(nil)[2]-1) > 1e-8 {
		t.Errorf("of the values %v, %v are left", whole.Values(nil), rest.Values(nil))
	}
}

func TestEigGivesComplexValuesAndVectors(t *testing.T) {
	inFolder(t, map[string]string{"turn.csv": "0,-2,0\n2,0,0\n1,1,-3\n"})
	eachDevice(t, func(t *testing.T, device string) {
		succeed(t, "eig", "turn.csv", "-o", "w.npy", "--vectors", "z.csv", "--type", "float32", "--device", device)
		a, values, vectors := loadFile(t, "turn.csv"), loadFile(t, "w.npy"), loadFile(t, "z.csv")
		tolerance := 45 * values.Type.Epsilon() * 3
		for k, want := range []complex128{-3, 2i, -2i} {
			worst, length := cmplx.Abs(values.At(k)-want), 0.0
			for i := range 3 {
				residual := -want * vectors.At(3*i+k)
				for j := range 3 {
					residual += a.At(3*i+j) * vectors.At(3*j+k)
				}
				worst, length = max(worst, cmplx.Abs(residual)), math.Hypot(length, cmplx.Abs(vectors.At(3*i+k)))
			}
			if values.Cols != 1 || !(max(worst, math.Abs(length-1)) <= tolerance) {
				t.Errorf("value %d is %v, with an error of %g and a vector of length %g", k, values.At(k), worst, length)
			}
		}
	})
}

func TestAFailedDecompositionWritesNoFile(t *testing.T) {
	inFolder(t, solverFiles)
	for _, line := range []string{"eig nan.csv --vectors", "qr nan.csv --q", "svd spd.csv --rank 3 --u", "eigh lopsided.csv --count 1 --vectors"} {
		got := execute(t, strings.Fields(line+" other.npy -o out.npy --device cpu")...)
		_, otherErr := os.Stat("other.npy")
		if _, err := os.Stat("out.npy"); got.status != exitFailure || err == nil || otherErr == nil {
			t.Errorf("%s: got %+v, and %v and %v for the files", line, got, err, otherErr)
		}
	}
}

func TestFactorsOfABatchNameFailedMembers(t *testing.T) {
	inFolder(t, nil)
	saveBatch(t, "a.npy", [4]float64{4, 2, 2, 10}, [4]float64{1, 2, 2, 1})
	got := execute(t, "chol", "a.npy", "--stacked", "--device", "cpu")
	if got.status != exitFailure || got.stdout != "2,0\n1,3\nNaN,NaN\nNaN,NaN\n" || !strings.Contains(got.stderr, "member 1: matrix is not positive definite") {
		t.Errorf("got %+v", got)
	}
}
