package simd

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/half"
)

// eachSet runs the tests with each set that this processor has.
func eachSet(t *testing.T, tests ...func(*testing.T)) {
	defer Use(0)
	for n, s := range Sets() {
		Use(n)
		t.Run(s.Name, func(t *testing.T) {
			for _, test := range tests {
				test(t)
			}
		})
	}
}

func TestVectorsAreFound(t *testing.T) {
	if (runtime.GOARCH == "arm64" || runtime.GOOS == "js") && Active().width == 0 {
		t.Error("no vector routines")
	}
}

var lengths = []int{0, 1, 3, 4, 7, 8, 15, 16, 17, 33, 64, 100, 128, 131, 257, 1024}

// integers returns small whole numbers, on which arithmetic is exact in any order.
func integers[T Float](n int) []T {
	rng := rand.New(rand.NewPCG(uint64(n), 1))
	s := make([]T, n)
	for i := range s {
		s[i] = T(rng.IntN(19) - 9)
	}
	return s
}

func bytesOf[T any](s []T) []byte { return Cast[byte](s) }

func typeOf[T Float]() driver.DType { return driver.DType(sizeOf[T]() / 8) }

func equal[T comparable](t *testing.T, name string, n int, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s of length %d on %T:\n got %v\nwant %v", name, n, got, got, want)
	}
}

func TestVectors(t *testing.T) { eachSet(t, testVectors[float32], testVectors[float64]) }

func testVectors[T Float](t *testing.T) {
	for _, n := range lengths {
		x, y := integers[T](n+1), integers[T](n+2)
		wantX, wantY := slices.Clone(x), slices.Clone(y)
		var dot T
		for i := range n {
			dot += x[i] * y[i]
			u, v := 2*x[i], y[i]+3*x[i]
			wantX[i], wantY[i] = 5*u+7*v, 5*v-7*u
		}
		equal(t, "Dot", n, []T{Dot(x[:n], y)}, []T{dot})
		Axpy(3, x[:n], y)
		Scale(2, x[:n])
		Rot(x[:n], y, 5, 7)
		equal(t, "Scale and Rot", n, x, wantX)
		equal(t, "Axpy and Rot", n, y, wantY)
	}
}

func TestLines(t *testing.T) { eachSet(t, testLines[float32], testLines[float64]) }

func testLines[T Float](t *testing.T) {
	for _, n := range lengths {
		for _, count := range []int{1, 3, 4, 9, 34} {
			stride := n + 3
			a, x, factors := integers[T](count*stride), integers[T](n), integers[T](count)
			dots, sum := make([]T, count+1), make([]T, n+1)
			copied, turned := make([]T, count*(n+1)), make([]T, n*(count+1))
			for l := range count {
				for k, v := range a[l*stride:][:n] {
					dots[l] += v * x[k]
					sum[k] += v * factors[l]
					copied[l*(n+1)+k], turned[k*(count+1)+l] = v, v
				}
			}
			check := func(name string, want []T, do func(got []T)) {
				got := make([]T, len(want))
				do(got)
				equal(t, name, n, got, want)
			}
			check("DotLines", dots, func(got []T) { DotLines(got[:count], a, stride, x) })
			check("AddLines", sum, func(got []T) { AddLines(got[:n], a, stride, factors) })
			check("CopyLines", copied, func(got []T) { CopyLines(got, n+1, a, stride, count, n) })
			check("Transpose", turned, func(got []T) { Transpose(got, count+1, a, stride, n, count) })
		}
	}
}

func TestHalves(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		const n = 0x7c01 // up to infinity
		halves, wide, want := make([]uint16, n), make([]float32, n), make([]float32, n)
		for h := range halves {
			halves[h], want[h] = uint16(h), half.ToFloat32(uint16(h))
		}
		FromHalves(wide, halves, 0, 1)
		equal(t, "FromHalves", n, wide, want)
		even := make([]uint16, n)
		for h := range n - 1 {
			wide[h] = -(want[h] + want[h+1]) / 2
			even[h] = half.FromFloat32(wide[h])
		}
		even[n-1] = n - 1
		ToHalves(halves, 0, 1, wide)
		equal(t, "ToHalves", n, halves, even)
	})
}

func TestWidenAndNarrow(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, n := range lengths {
			wide, narrow := make([]float64, n+1), make([]float32, n+1)
			Widen(wide, integers[float32](n))
			equal(t, "Widen", n, wide, append(integers[float64](n), 0))
			Narrow(narrow, wide[:n])
			equal(t, "Narrow", n, narrow, append(integers[float32](n), 0))
		}
	})
}

func TestComparisonsAndSelect(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		xs, ys := specialPairs[float32]()
		for op, f := range map[driver.Opcode]func(x, y float32) bool{
			driver.Equal:     func(x, y float32) bool { return x == y },
			driver.NotEqual:  func(x, y float32) bool { return x != y },
			driver.Less:      func(x, y float32) bool { return x < y },
			driver.LessEqual: func(x, y float32) bool { return x <= y },
		} {
			got := make([]int32, len(xs))
			for i := range Apply(op, driver.Float32, bytesOf(got), bytesOf(xs), bytesOf(ys)) / 4 {
				if got[i] != map[bool]int32{true: 1}[f(xs[i], ys[i])] {
					t.Errorf("opcode %d of %v and %v is %v", op, xs[i], ys[i], got[i])
				}
			}
		}
		mask := slices.Repeat([]int32{0, 1, -1, math.MinInt32, 0}, 40)
		got, yes, no := make([]uint32, 200), slices.Repeat([]uint32{7}, 200), slices.Repeat([]uint32{9}, 200)
		done := Select(got, mask, yes, no)
		equal(t, "Select", done, got[:done], slices.Repeat([]uint32{9, 7, 7, 7, 9}, 40)[:done])
	})
}

func same(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

func TestExactOperations(t *testing.T) { eachSet(t, testExact[float32], testExact[float64]) }

func specialPairs[T Float]() (xs, ys []T) {
	special := []float64{0, math.Copysign(0, -1), 1, -1, 3, -0.1, 1e-40, 3e38, 7, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, x := range special {
		for _, y := range special {
			xs, ys = append(xs, T(x)), append(ys, T(y))
		}
	}
	return xs, ys
}

func testExact[T Float](t *testing.T) {
	xs, ys := specialPairs[T]()
	for op, f := range map[driver.Opcode]func(x, y T) T{
		driver.Add:     func(x, y T) T { return x + y },
		driver.Sub:     func(x, y T) T { return x - y },
		driver.Mul:     func(x, y T) T { return x * y },
		driver.Div:     func(x, y T) T { return x / y },
		driver.Minimum: func(x, y T) T { return min(x, y) },
		driver.Maximum: func(x, y T) T { return max(x, y) },
		driver.Neg:     func(x, _ T) T { return -x },
		driver.Abs:     func(x, _ T) T { return T(math.Abs(float64(x))) },
		driver.Sqrt:    func(x, _ T) T { return T(math.Sqrt(float64(x))) },
	} {
		got := make([]T, len(xs))
		done := Apply(op, typeOf[T](), bytesOf(got), bytesOf(xs), bytesOf(ys)) / sizeOf[T]()
		if Active().width > 0 && done != len(xs) {
			t.Fatalf("opcode %d did %d of %d", op, done, len(xs))
		}
		for i := range done {
			if want := f(xs[i], ys[i]); !same(float64(got[i]), float64(want)) {
				t.Errorf("opcode %d of %T %v and %v is %v, want %v", op, want, xs[i], ys[i], got[i], want)
			}
		}
	}
}

func TestFold(t *testing.T) { eachSet(t, testFold[float32], testFold[float64]) }

func testFold[T Float](t *testing.T) {
	total := func(s []T) (sum T) {
		for _, v := range s {
			sum += v
		}
		return sum
	}
	for kind, f := range map[driver.Reduction]func([]T) T{driver.Sum: total, driver.Min: slices.Min[[]T], driver.Max: slices.Max[[]T]} {
		for _, n := range lengths[1:] {
			for at := 0; at < n; at += 1 + n/50 {
				for _, planted := range []float64{-100, 100, math.NaN()} {
					x := integers[T](n)
					x[at] = T(planted)
					want := f(x)
					if got := f(Cast[T](Fold(kind, typeOf[T](), bytesOf(x), bytesOf(x)))); !same(float64(got), float64(want)) {
						t.Fatalf("reduction %d of %d with %v at %d is %v, want %v", kind, n, planted, at, got, want)
					}
				}
			}
		}
	}
}
