package matio_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/matio"
	"github.com/tilemat/tilemat/sparse"
)

const coordinates = "%%MatrixMarket matrix coordinate "

func TestSparseReadsAgreeWithDenseOnes(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	for _, file := range []string{
		coordinates + "real general\n2 3 4\n2 3 1.5\n1 1 2\n2 3 -4\n1 2 0\n",
		coordinates + "integer symmetric\n3 3 4\n2 1 5\n1 3 7\n3 3 1\n2 1 1\n",
		coordinates + "real skew-symmetric\n2 2 2\n2 1 5\n1 1 0\n",
		coordinates + "complex hermitian\n2 2 2\n2 1 1 2\n1 1 3 0\n",
		coordinates + "pattern symmetric\n2 2 2\n2 1\n2 2\n",
		coordinates + "real general\n2 2 0\n",
		coordinates + "real general\n0 0 0\n",
		"%%MatrixMarket matrix array real general\n2 1\n0\n3\n",
		"0,1\n2,0\n",

		coordinates + "real general\n2 2 1\n3 1 1\n",
		coordinates + "real general\n2 2 1\n1 0 1\n",
		coordinates + "real general\n2 2 2\n1 1 1\n",
		coordinates + "real general\n2 2 1\n1 1 1\n2 2 1\n",
		coordinates + "real symmetric\n2 3 1\n1 1 1\n",
		coordinates + "real skew-symmetric\n2 2 1\n1 1 1\n",
	} {
		dense, want := matio.Read[complex128](t.Context(), dev, strings.NewReader(file))
		a, err := matio.ReadSparse[complex128](t.Context(), dev, strings.NewReader(file))
		if want != nil {
			if !errors.Is(err, matio.ErrFormat) || err.Error() != want.Error() || !errors.Is(a.Err(), matio.ErrFormat) {
				t.Errorf("%q: got %v, want %v", file, err, want)
			}
			continue
		}
		if err != nil || a.Rows() != dense.Rows() {
			t.Fatalf("%q: got a %v: %v", file, a, err)
		}
		devicetest.Expect(t, a.ToDense(), 0, devicetest.Values(t, dense)...)
	}
}

func TestSparseReadsRefuse(t *testing.T) {
	for _, c := range []struct {
		file  string
		cause error
		text  string
	}{
		{"real symmetric\n3 3 3\n3 2 1\n2 1 1\n2 3 1\n", matio.ErrFormat, "(3, 2) and (2, 3) are both given"},
		{"complex general\n1 1 1\n1 1 1 2\n", matio.ErrValue, "line 3"},
		{"real general\n1 1 1\n1 1 1e300\n", matio.ErrValue, "overflows float32"},
		{"real general\n1 2 3\n1 1 3e38\n1 2 3e38\n1 1 3e38\n", matio.ErrValue, "line 5: the sum of the repeated entries overflows float32"},
		{"real general\n1 1 1000\n1 1 1\n", matio.ErrFormat, "more than a file"},
		{"real general\n1000000 1000000 1\n1 1 1\n", tilemat.ErrTooLarge, "MaxBytes"},
		{"real general\n18446744073709551615 1 18446744073709551615\n", tilemat.ErrTooLarge, "MaxBytes"},
	} {
		_, err := matio.ReadSparse[float32](t.Context(), devicetest.Device(t, "cpu"), strings.NewReader(coordinates+c.file), matio.MaxBytes(1<<20))
		if !errors.Is(err, c.cause) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("%q: got %v, want %v with %q", c.file, err, c.cause, c.text)
		}
	}
}

// As a dense matrix, this one would take 300 GiB.
func TestSparseFilesReadBackTheSame(t *testing.T) {
	const n, entries = 200000, 3000
	var i, j []int
	var values []complex64
	for k := range entries {
		i, j, values = append(i, k*61), append(j, n-1-k), append(values, complex(float32(k)/7, math.MaxFloat32/float32(k+1)))
	}
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		var file bytes.Buffer
		if err := matio.WriteSparse(t.Context(), &file, sparse.FromTriplets(dev, n, n, i, j, values), matio.Format("mtx.gz")); err != nil {
			t.Fatal(err)
		}
		a, _ := matio.ReadSparse[complex64](t.Context(), dev, &file)
		gotI, gotJ, got, err := a.Triplets(t.Context())
		if err != nil || a.Cols() != n || !slices.Equal(gotI, i) || !slices.Equal(gotJ, j) || !slices.Equal(got, values) {
			t.Errorf("it came back as a different %v: %v", a, err)
		}
	})
}

func TestSaveSparseWritesOnlyMatrixMarket(t *testing.T) {
	dev, dir := devicetest.Device(t, "cpu"), t.TempDir()
	a, path := sparse.FromTriplets(dev, 2, 3, []int{1}, []int{2}, []float64{0.5}), filepath.Join(dir, "a.mtx")
	if err := matio.SaveSparse(t.Context(), path, a); err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(path); string(text) != coordinates+"real general\n2 3 1\n2 3 0.5\n" {
		t.Errorf("the file has %q", text)
	}
	again, _ := matio.LoadSparse[float32](t.Context(), dev, path)
	devicetest.Expect(t, again.ToDense(), 0, 0, 0, 0, 0, 0, 0.5)
	if err := matio.SaveSparse(t.Context(), filepath.Join(dir, "a.npy"), a); !errors.Is(err, matio.ErrOption) {
		t.Errorf("saving as .npy gave %v", err)
	}
}
