package blas_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas"
	table "github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

// pool is one storage from which a batch takes its matrices.
type pool[T blas.Float] struct {
	memory []complex128
	data   *tilemat.Matrix[T]
}

func newPool[T blas.Float](dev *tilemat.Device, rng *rand.Rand, n int) pool[T] {
	a := array[T]{memory: tabulate(1, n, func(int, int) complex128 { return draw[T](rng) }).values}
	return pool[T]{a.memory, a.upload(dev)}
}

// shape is a matrix of a pool, but for its offset.
type shape struct{ rows, cols, ld int }

func (p pool[T]) view(s shape, offset int) *tilemat.Matrix[T] {
	return blas.General(blas.RowMajor, p.data, s.rows, s.cols, offset, s.ld)
}

func (p pool[T]) read(s shape, offset int) dense {
	return tabulate(s.rows, s.cols, func(i, j int) complex128 { return p.memory[offset+i*s.ld+j] })
}

func (s shape) write(memory []complex128, offset int, d dense) {
	for i := range s.rows {
		copy(memory[offset+i*s.ld:], d.values[i*s.cols:][:s.cols])
	}
}

func testBatches[T blas.Float](t *testing.T, dev *tilemat.Device) {
	if !sampled(dev, core.TypeOf[T](), table.FloatTypes, 0) {
		return
	}
	rng, one := rand.New(rand.NewPCG(1, 2)), core.Narrow[T](1)
	tolerance := 32 * core.TypeOf[T]().Epsilon()
	alphas := []T{core.Narrow[T](0.5 - 1i), core.Narrow[T](0), one}
	betas := []T{core.Narrow[T](0), core.Narrow[T](-2 + 0.5i), one}
	// The targets stand side by side, so they interleave in memory.
	a, b, c := shape{3, 4, 5}, shape{4, 2, 2}, shape{3, 2, 7}

	for _, shared := range []bool{false, true} {
		check := func(name string, call func(source, target pool[T]) error, product func(source, target pool[T], i int) (shape, int, dense)) {
			t.Helper()
			source := newPool[T](dev, rng, 60)
			target := source
			if !shared {
				target = newPool[T](dev, rng, 60)
			}
			dev.ClearProfile()
			if err := call(source, target); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if n := dev.Profile().Total().Launches; n != 1 && !shared {
				t.Errorf("%s took %d launches", name, n)
			}
			want := slices.Clone(target.memory)
			for i := range 3 {
				s, offset, d := product(source, target, i)
				s.write(want, offset, d)
			}
			devicetest.Expect(t, target.data, tolerance, want...)
		}

		atA, atB, atC := []int{20, -1, 7}, []int{0, 0, 40}, []int{4, 0, 2}
		check("GemmBatched", func(s, d pool[T]) error {
			return blas.GemmBatched(alphas, s.view(a, 1), atA, s.view(b, 0), atB, betas, d.view(c, 3), atC)
		}, func(s, d pool[T], i int) (shape, int, dense) {
			product := s.read(a, 1+atA[i]).times(s.read(b, atB[i]))
			return c, 3 + atC[i], combine(core.Widen(alphas[i]), product, core.Widen(betas[i]), d.read(c, 3+atC[i]))
		})
		check("GemmStridedBatched", func(s, d pool[T]) error {
			return blas.GemmStridedBatched(3, alphas[0], s.view(a, 40), -20, s.view(b, 1), 0, betas[1], d.view(c, 3), 2)
		}, func(s, d pool[T], i int) (shape, int, dense) {
			product := s.read(a, 40-20*i).times(s.read(b, 1))
			return c, 3 + 2*i, combine(core.Widen(alphas[0]), product, core.Widen(betas[1]), d.read(c, 3+2*i))
		})
		x, y := shape{5, 1, 1}, shape{5, 1, 6}
		check("AxpyBatched", func(s, d pool[T]) error {
			return blas.AxpyBatched(alphas, s.view(x, 1), atA, d.view(y, 0), atC)
		}, func(s, d pool[T], i int) (shape, int, dense) {
			return y, atC[i], combine(core.Widen(alphas[i]), s.read(x, 1+atA[i]), 1, d.read(y, atC[i]))
		})
	}

	p := newPool[T](dev, rng, 60)
	err := errors.Join(
		blas.GemmBatched(nil, p.view(a, 0), nil, p.view(b, 0), nil, nil, p.view(c, 0), nil),
		blas.GemmStridedBatched(0, one, p.view(a, 0), 1000, p.view(b, 0), 0, one, p.view(c, 0), 0),
		blas.AxpyBatched(alphas, p.view(shape{0, 1, 1}, 0), []int{0, 0, 0}, p.view(shape{0, 1, 1}, 0), []int{0, 0, 0}),
	)
	if err != nil {
		t.Fatalf("empty batches: %v", err)
	}
	devicetest.Expect(t, p.data, 0, p.memory...)
}

func TestBatches(t *testing.T) {
	eachType(t, testBatches[tilemat.Float16], testBatches[float32], testBatches[float64], testBatches[complex64], testBatches[complex128])
}

// A batch is refused exactly when two of its targets share an element.
func TestBatchOverlapIsExact(t *testing.T) {
	dev, rng := devicetest.Device(t, "cpu"), rand.New(rand.NewPCG(3, 4))
	data := tilemat.Zeros[float32](dev, 1, 400)
	for range 3000 {
		rows, cols, count, stride := 1+rng.IntN(4), 1+rng.IntN(4), 1+rng.IntN(4), rng.IntN(41)-20
		down, across := pick(rng, 1, 2, 7, -9, 12), pick(rng, 1, -1, 3, 5, 13)
		offsets, listed := make([]int, count), rng.IntN(2) == 0
		seen, overlap := map[int]bool{}, false
		for n := range offsets {
			if offsets[n] = n * stride; listed {
				offsets[n] = rng.IntN(60)
			}
			for at := range rows * cols {
				position := offsets[n] + at/cols*down + at%cols*across
				overlap, seen[position] = overlap || seen[position], true
			}
		}
		a, b := tilemat.Zeros[float32](dev, rows, 1), tilemat.Zeros[float32](dev, 1, cols)
		c := data.AsStrided(200, rows, cols, down, across)
		err := blas.GemmStridedBatched(count, 1, a, 0, b, 0, 0, c, stride)
		if scalars, none := make([]float32, count), make([]int, count); listed {
			err = blas.GemmBatched(scalars, a, none, b, none, scalars, c, offsets)
		}
		if (err != nil) != overlap {
			t.Fatalf("%d×%d with strides %d and %d at %v: overlap is %v, and the error %v", rows, cols, down, across, offsets, overlap, err)
		}
	}
}
