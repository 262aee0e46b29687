package cpu_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// random returns a matrix of float32 or float64 parts in [−1, 1).
func random(t driver.DType, rows, cols int) driver.Operand {
	rng := rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	buf := cpu.Wrap(make([]complex128, (rows*cols*t.Size()+15)/16))
	singles, doubles := cpu.Slice[float32](buf), cpu.Slice[float64](buf)
	for i := range rows * cols * t.Size() / t.Real().Size() {
		if t.Real() == driver.Float32 {
			singles[i] = 2*rng.Float32() - 1
		} else {
			doubles[i] = 2*rng.Float64() - 1
		}
	}
	return driver.Dense(buf, t, rows, cols)
}

func run(tb testing.TB, dev driver.Device, op driver.Op) {
	if err := dev.Run(op, nil); err != nil {
		tb.Fatal(err)
	}
}

func reduction(kind driver.Reduction, axis driver.Axis, src driver.Operand) *driver.Reduce {
	rows, cols := [...]int{1, src.Rows, 1}[axis], [...]int{1, 1, src.Cols}[axis]
	op := &driver.Reduce{Dst: random(src.Type, rows, cols), Rows: src.Rows, Cols: src.Cols, Axis: axis, Kind: kind}
	if kind == driver.ArgMax {
		op.Dst.Type = driver.Int32
	}
	op.Expr.Load(src)
	return op
}

func TestBitsDoNotDependOnThreads(t *testing.T) {
	const m, n = 301, 2503
	a, out := random(driver.Float32, m, n), random(driver.Float32, m, n)
	same := func(dst driver.Operand, op driver.Op) {
		t.Helper()
		run(t, cpu.Open(driver.Options{Threads: 1}), op)
		want := slices.Clone(cpu.Slice[byte](dst.Buf))
		for _, threads := range []int{2, 7} {
			run(t, cpu.Open(driver.Options{Threads: threads}), op)
			if !bytes.Equal(cpu.Slice[byte](dst.Buf), want) {
				t.Errorf("%s to %d×%d differs on %d threads", op.Name(), dst.Rows, dst.Cols, threads)
			}
		}
	}
	for _, axis := range []driver.Axis{driver.All, driver.PerRow, driver.PerColumn} {
		op := reduction(driver.Sum, axis, a)
		same(op.Dst, op)
		same(out, &driver.Scan{Dst: out, Src: a, Axis: axis})
	}
	same(out, &driver.Softmax{Dst: out, Src: a})
	for _, left := range []driver.Operand{a, a.T(), random(driver.Float32, 20, 70000)} {
		for _, cols := range []int{1, 37} {
			c := random(driver.Float32, left.Rows, cols)
			same(c, &driver.Gemm{C: c, A: left, B: random(driver.Float32, left.Cols, cols), Alpha: 0.3})
		}
	}
}

func TestWrapSharesMemory(t *testing.T) {
	values := []float32{1, 2, 3, 4}
	run(t, cpu.Open(driver.Options{}), driver.Fill(driver.Dense(cpu.Wrap(values[1:]), driver.Float32, 1, 2), 9))
	if !slices.Equal(values, []float32{1, 9, 9, 4}) {
		t.Error(values)
	}
}

func TestAllocRefusesWhatCannotFit(t *testing.T) {
	dev := cpu.Open(driver.Options{})
	limits := &dev.Info().Limits
	if _, err := dev.Alloc(limits.MaxBuffer + 1); !errors.Is(err, driver.ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
	limits.Memory = 1 << 20
	if _, err := dev.Alloc(1 << 20); !errors.Is(err, driver.ErrOutOfMemory) {
		t.Errorf("past the memory: %v", err)
	}
}

func TestManySmallBuffersRunOutToo(t *testing.T) {
	dev := cpu.Open(driver.Options{})
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	const room, size = 4 << 20, 4 << 10
	dev.Info().Limits.Memory = int64(stats.HeapAlloc) + room

	var held []driver.Buffer
	var err error
	for err == nil && int64(len(held))*size < dev.Info().Limits.Memory {
		var b driver.Buffer
		b, err = dev.Alloc(size)
		held = append(held, b)
	}
	if !errors.Is(err, driver.ErrOutOfMemory) || len(held) < room/size/2 {
		t.Errorf("got %v after %d buffers, with room for about %d", err, len(held), room/size)
	}
	clear(held)
	if _, err := dev.Alloc(size); err != nil {
		t.Errorf("after letting them go: %v", err)
	}
}
