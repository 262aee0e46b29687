package cpu_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// The conformance suite checks the answers. These tests are for long batches, large
// members, and the instruction sets.

var smallMethods = [...]string{"Solve", "Inverse", "Determinant", "LU", "Cholesky", "QR", "Eigh", "SVD"}

func randomBatch(t driver.DType, members, rows, cols int) driver.Operand {
	return random(t, members*rows, cols).Block(0, 0, rows, cols).Batched(members, rows*cols)
}

func setElement(o driver.Operand, i, j int, x float64) {
	if o.Type == driver.Float32 {
		cpu.Slice[float32](o.Buf)[o.Index(i, j)] = float32(x)
	} else {
		cpu.Slice[float64](o.Buf)[o.Index(i, j)] = x
	}
}

// smallProblems returns random ones of order n, which are positive definite if the method takes symmetric ones.
func smallProblems(method driver.SmallMethod, t driver.DType, members, n int) *driver.Small {
	op := &driver.Small{Method: method, A: randomBatch(t, members, n, n), Status: randomBatch(driver.Float32, members, 1, 1)}
	op.Status.Type = driver.Int32
	columns := [...][]int{{1}, {n}, {1, 1, 1}, {1, n, n}, {n}, {n, n}, {1, n}, {1, n, n}}[method]
	for k, cols := range columns {
		op.Results[k] = randomBatch(t, members, n, cols)
		if method == driver.SmallDeterminant {
			op.Results[k] = randomBatch(t, members, 1, 1)
		}
	}
	switch method {
	case driver.SmallSolve:
		op.B = randomBatch(t, members, n, 1)
	case driver.SmallLU:
		op.Results[0].Type = driver.Int32
	case driver.SmallCholesky, driver.SmallEigh:
		for member := range members {
			a := op.A.Member(member)
			for i := range n {
				setElement(a, i, i, float64(n))
				for j := range i {
					setElement(a, j, i, at(a, i, j))
				}
			}
		}
	}
	return op
}

func verdictsOf(op *driver.Small) []driver.Verdict {
	return cpu.Slice[driver.Verdict](op.Status.Buf)[:op.Status.Members()]
}

func eachSmallMethod(t *testing.T, test func(t *testing.T, method driver.SmallMethod, typ driver.DType)) {
	for method, name := range smallMethods {
		for _, typ := range []driver.DType{driver.Float32, driver.Float64} {
			t.Run(name+"/"+typ.String(), func(t *testing.T) { test(t, driver.SmallMethod(method), typ) })
		}
	}
}

// The portable set interleaves nothing, so it is an independent reference.
func TestSmallAgreesOnEverySet(t *testing.T) {
	dev := cpu.Open(driver.Options{})
	defer simd.Use(0)
	eachSmallMethod(t, func(t *testing.T, method driver.SmallMethod, typ driver.DType) {
		for _, n := range []int{1, 2, 3, 5, 8, 13, 16, 17, 32, 128} {
			members := 2*simd.LaneCount + 11
			if n > 32 {
				members = 2
			}
			var want *driver.Small
			for set := len(simd.Sets()) - 1; set >= 0; set-- {
				simd.Use(set)
				op := smallProblems(method, typ, members, n)
				for member := 1; member < members; member += 9 {
					setElement(op.A.Member(member), n-1, member%n, math.NaN())
				}
				if run(t, dev, op); want == nil {
					want = op
				}
				for member, verdict := range verdictsOf(op) {
					if spoilt := member%9 == 1; spoilt && verdict != driver.NotFinite || !spoilt && verdict != driver.Solved {
						t.Fatalf("order %d on %s: member %d has the verdict %d", n, simd.Active().Name, member, verdict)
					} else if !spoilt && !sameFirstResult(op, want, member) {
						t.Fatalf("order %d on %s: member %d differs from the portable set's", n, simd.Active().Name, member)
					}
				}
			}
		}
	})
}

func sameFirstResult(a, b *driver.Small, member int) bool {
	n := 0
	if a.Method == driver.SmallLU || a.Method == driver.SmallDeterminant { // for U, or a logarithm that cannot overflow
		n = 2
	}
	x, y := a.Results[n].Member(member), b.Results[n].Member(member)
	difference, size := 0.0, 0.0
	for i := range x.Rows {
		for j := range x.Cols {
			difference, size = difference+math.Abs(at(x, i, j)-at(y, i, j)), size+math.Abs(at(y, i, j))
		}
	}
	return difference <= max(1e-10, x.Type.Epsilon())*size
}

func TestSmallDoesNotDependOnThreadsOrAllocate(t *testing.T) {
	eachSmallMethod(t, func(t *testing.T, method driver.SmallMethod, typ driver.DType) {
		const members = 3001
		one, many := smallProblems(method, typ, members, 4), smallProblems(method, typ, members, 4)
		dev := cpu.Open(driver.Options{Threads: 1})
		if allocations := testing.AllocsPerRun(1, func() { run(t, dev, one) }); allocations > 100 {
			t.Errorf("%v allocations for %d members", allocations, members)
		}
		run(t, cpu.Open(driver.Options{Threads: 7}), many)
		for n, o := range one.Results {
			if o.Rows > 0 && !bytes.Equal(cpu.Slice[byte](o.Buf), cpu.Slice[byte](many.Results[n].Buf)) {
				t.Errorf("result %d differs on 7 threads", n)
			}
		}
		if !slices.Equal(verdictsOf(one), verdictsOf(many)) || slices.Max(verdictsOf(one)) > driver.Rescaled {
			t.Error("the verdicts differ on 7 threads, or a random member has no answer")
		}
	})
}

// BenchmarkSmall reports the best time for a member, on one thread.
func BenchmarkSmall(b *testing.B) {
	dev := cpu.Open(driver.Options{Threads: 1})
	for method, name := range smallMethods {
		for _, t := range []driver.DType{driver.Float32, driver.Float64} {
			for _, n := range []int{2, 3, 4, 8, 16, 17, 32, 33, 128} {
				b.Run(fmt.Sprintf("%s/%v/%d", name, t, n), func(b *testing.B) {
					members := 1600000 / max(16, n*n*n/4)
					op, best := smallProblems(driver.SmallMethod(method), t, members, n), time.Hour
					for b.Loop() {
						start := time.Now()
						run(b, dev, op)
						best = min(best, time.Since(start))
					}
					b.ReportMetric(float64(best)/float64(members), "best-ns/member")
				})
			}
		}
	}
}
