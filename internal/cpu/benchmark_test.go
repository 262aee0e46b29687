package cpu_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

func at(o driver.Operand, i, j int) float64 {
	if o.Type == driver.Float32 {
		return float64(cpu.Slice[float32](o.Buf)[o.Index(i, j)])
	}
	return cpu.Slice[float64](o.Buf)[o.Index(i, j)]
}

// measure reports the mean rate, and the best, which other work on the machine disturbs least.
func measure(b *testing.B, amount float64, unit string, do func()) {
	best, repeats := math.Inf(1), 1+int(1e5/amount)
	for b.Loop() {
		start := time.Now()
		for range repeats {
			do()
		}
		best = min(best, float64(time.Since(start))/float64(repeats))
	}
	mean := float64(b.Elapsed()) / float64(b.N*repeats)
	b.ReportMetric(mean, "ns/op")
	b.ReportMetric(amount/mean, unit)
	b.ReportMetric(amount/best, "best-"+unit)
}

// BenchmarkGemm compares the instruction sets. The comparison with peers is in bench/.
func BenchmarkGemm(b *testing.B) {
	dev := cpu.Open(driver.Options{})
	defer simd.Use(0)
	for _, t := range []driver.DType{driver.Float32, driver.Float64} {
		for _, s := range []struct {
			m, n, k int
			form    string
		}{
			{4, 4, 4, "NN"}, {16, 16, 16, "NN"}, {64, 64, 64, "NN"}, {256, 256, 256, "NN"}, {512, 512, 512, "NN"}, {1000, 1000, 1000, "NN"},
			{1024, 1024, 1024, "NN"}, {1024, 1024, 1024, "NT"}, {1024, 1024, 1024, "TN"}, {1024, 1024, 1024, "TT"}, {2048, 2048, 2048, "NN"},
			{1024, 1024, 32, "NN"}, {16, 4096, 4096, "NN"}, {4096, 16, 4096, "NN"}, {64, 64, 100000, "NN"}, {2048, 1, 2048, "NN"}, {2048, 1, 2048, "TN"},
		} {
			for n, set := range simd.Sets() {
				simd.Use(n)
				b.Run(fmt.Sprintf("%v/%dx%dx%d%s/%s", t, s.m, s.n, s.k, s.form, set.Name), func(b *testing.B) {
					op := &driver.Gemm{C: random(t, s.m, s.n), A: random(t, s.m, s.k), B: random(t, s.k, s.n), Alpha: 1}
					if s.form[0] == 'T' {
						op.A = random(t, s.k, s.m).T()
					}
					if s.form[1] == 'T' {
						op.B = random(t, s.n, s.k).T()
					}
					measure(b, 2*float64(s.m)*float64(s.n)*float64(s.k), "GFLOP/s", func() { run(b, dev, op) })
					checkSample(b, op)
				})
			}
		}
	}
}

// checkSample compares an element of each row and column with its definition.
func checkSample(b *testing.B, op *driver.Gemm) {
	for n := range max(op.C.Rows, op.C.Cols) {
		i, j, want, size := n%op.C.Rows, n%op.C.Cols, 0.0, 0.0
		for k := range op.A.Cols {
			term := at(op.A, i, k) * at(op.B, k, j)
			want, size = want+term, size+math.Abs(term)
		}
		if got := at(op.C, i, j); !(math.Abs(got-want) <= math.Sqrt(float64(op.A.Cols))*size*op.C.Type.Epsilon()) {
			b.Fatalf("element (%d, %d) is %v, want %v", i, j, got, want)
		}
	}
}

// BenchmarkPrimitives times what the conformance suite checks.
func BenchmarkPrimitives(b *testing.B) {
	dev := cpu.Open(driver.Options{})
	for _, t := range []driver.DType{driver.Float32, driver.Float64} {
		for _, shape := range [][2]int{{1024, 1024}, {350000, 3}} {
			x, y, out := random(t, shape[0], shape[1]), random(t, shape[1], shape[0]).T(), random(t, shape[0], shape[1])
			apply := func(op driver.Opcode, args ...driver.Operand) driver.Op {
				m := &driver.Map{Dst: out}
				var values []driver.Value
				for _, o := range args {
					values = append(values, m.Expr.Load(o))
				}
				m.Expr.Apply(op, values...)
				return m
			}
			for _, c := range []struct {
				name string
				op   driver.Op
			}{
				{"add", apply(driver.Add, x, x)}, {"bias", apply(driver.Add, x, x.Block(0, 0, 1, x.Cols).Broadcast(x.Rows, x.Cols))},
				{"transpose", driver.Copy(out, y)}, {"exp", apply(driver.Exp, x)}, {"tanh", apply(driver.Tanh, x)},
				{"sin", apply(driver.Sin, x)}, {"pow", apply(driver.Pow, out, x)},
				{"sum", reduction(driver.Sum, driver.All, x)}, {"rowSums", reduction(driver.Sum, driver.PerRow, x)},
				{"columnSums", reduction(driver.Sum, driver.PerColumn, x)}, {"max", reduction(driver.Max, driver.All, x)},
				{"argMax", reduction(driver.ArgMax, driver.PerRow, x)}, {"norm", reduction(driver.Norm, driver.All, x)},
				{"softmax", &driver.Softmax{Dst: out, Src: x}}, {"scan", &driver.Scan{Dst: out, Src: x}},
			} {
				b.Run(fmt.Sprintf("%v/%dx%d/%s", t, x.Rows, x.Cols, c.name), func(b *testing.B) {
					measure(b, float64(x.Rows*x.Cols), "Gelem/s", func() { run(b, dev, c.op) })
				})
			}
		}
	}
}
