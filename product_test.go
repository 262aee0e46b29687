package tilemat_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func checkPanels[T tilemat.Element](t *testing.T, worker *tilemat.Device, m, k, n int) {
	t.Helper()
	dtype, random := devicetest.Type[T](), rand.New(rand.NewPCG(1, 2))
	a, b := sample(random, dtype, m, k, nil), sample(random, dtype, k, n, nil)
	left := devicetest.Lay(cpu(t), devicetest.Block, m, k, narrowed[T](a.data))
	product, err := left.MatMulOn(ctx, worker, devicetest.Lay(cpu(t), devicetest.Conjugated, k, n, narrowed[T](b.data)))
	must(t, err)
	if product.Device() != cpu(t) {
		t.Errorf("got a %v", product)
	}
	// The sums are exact, so the result is rounded once at most.
	exactly(t, product, devicetest.Widen(narrowed[T](a.times(b).data))...)
}

func TestProductsPastTheLargestBuffer(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		worker, monitor := monitored(t, dev, driver.Limits{MaxBuffer: 4096})
		checkPanels[float32](t, worker, 70, 90, 50)
		checkPanels[float32](t, worker, 50, 0, 50)
		if thorough(dev) {
			checkPanels[float32](t, worker, 0, 5, 5)
			checkPanels[float32](t, worker, 5, 6, 7)
			checkPanels[float64](t, worker, 2000, 3, 1)
			checkPanels[complex64](t, worker, 33, 65, 31)
			checkPanels[tilemat.Float16](t, worker, 3, 9001, 3)
			checkPanels[tilemat.Float16](t, worker, 45, 3, 47)
		}
		expectBuffers(t, monitor, 0)
		if worker.Profile().Total().Launches < 8 {
			t.Errorf("the worker did too little:\n%v", worker.Profile())
		}
	})
}

func TestPanelsShrinkToTheMemoryLeft(t *testing.T) {
	worker, _ := monitored(t, cpu(t), driver.Limits{Memory: 1 << 20})
	hog := tilemat.Zeros[float32](worker, 240, 1024)
	defer hog.Free()
	checkPanels[float32](t, worker, 150, 150, 150)

	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	a := counting(cpu(t), 4, 4)
	expectError(t, second(a.MatMulOn(cancelled, worker, a)), context.Canceled)
	expectError(t, second(a.MatMulOn(ctx, nil, a)), tilemat.ErrArgument)
	expectError(t, second(a.MatMulOn(ctx, worker, a.Row(0))), tilemat.ErrShape)
}

// BenchmarkSmallProduct compares a 4×4 product on the CPU with gonum's, into a
// new matrix and in place.
func BenchmarkSmallProduct(b *testing.B) {
	data := []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}
	ours, theirs := tilemat.FromSlice(cpu(b), 4, 4, data), mat.NewDense(4, 4, data)
	product, want := ours.Like(4, 4), mat.NewDense(4, 4, nil)
	check := func(b *testing.B) {
		want.Mul(theirs, theirs)
		devicetest.Expect(b, product, 0, devicetest.Widen(want.RawMatrix().Data)...)
	}
	b.Run("new/tilemat", func(b *testing.B) {
		for b.Loop() {
			product = ours.MatMul(ours)
		}
		check(b)
	})
	b.Run("new/gonum", func(b *testing.B) {
		for b.Loop() {
			want = new(mat.Dense)
			want.Mul(theirs, theirs)
		}
	})
	b.Run("in place/tilemat", func(b *testing.B) {
		for b.Loop() {
			_ = product.Gemm(1, ours, ours, 0) // check sees the result
		}
		check(b)
	})
	b.Run("in place/gonum", func(b *testing.B) {
		for b.Loop() {
			want.Mul(theirs, theirs)
		}
	})
}

// BenchmarkSmallAdd measures what it costs to queue an operation.
func BenchmarkSmallAdd(b *testing.B) {
	a := counting(cpu(b), 4, 4)
	for b.Loop() {
		a.Add(a).Free()
	}
}
