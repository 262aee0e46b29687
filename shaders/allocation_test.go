package shaders

import (
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

// discarding is a Queue that allocates nothing itself.
type discarding struct{ scratch fakeBuffer }

func (d *discarding) Temp(int) (driver.Buffer, error)       { return &d.scratch, nil }
func (*discarding) Compile(*Program, Urgency) (bool, error) { return true, nil }
func (*discarding) Launch(*Launch) error                    { return nil }

// commonOps returns a primitive for each of the kernels that programs launch most.
func commonOps() map[string]driver.Op {
	const n = 512
	square := func() driver.Operand { return newOperand(driver.Float32, n, n) }
	chain := &driver.Map{Dst: square()}
	e := &chain.Expr
	e.Apply(driver.Tanh, e.Apply(driver.Add, e.Load(square()), e.Scalar(driver.Float32, 2)))
	sum := &driver.Reduce{Dst: newOperand(driver.Float32, n, 1), Rows: n, Cols: n, Axis: driver.PerRow}
	sum.Expr.Load(square())
	return map[string]driver.Op{
		"reduce":  sum,
		"map":     chain,
		"gemm":    productOf(driver.Float32, n, n, n),
		"gemv":    productOf(driver.Float32, n, 1, n),
		"dot":     productOf(driver.Float32, 1, 1, n*n),
		"softmax": &driver.Softmax{Dst: square(), Src: square()},
		"fourier": &driver.FourierPass{
			Dst: newOperand(driver.Complex64, n, 64), Src: newOperand(driver.Complex64, n, 64),
			Length: 64, Radix: 64, Done: 1, Roots: newOperand(driver.Complex64, 1, 64),
		},
		"scatter": &driver.Scatter{Dst: square(), Src: square(), Index: newOperand(driver.Int32, n, 1)},
	}
}

func TestACachedKernelAllocatesNothing(t *testing.T) {
	p := NewPlanner(WGSL, someGPU(driver.DiscreteGPU, ""), new(discarding))
	for name, op := range commonOps() {
		plan := func() {
			if err := p.Plan(op); err != nil {
				t.Fatal(err)
			}
		}
		plan()
		if count := testing.AllocsPerRun(10, plan); count > 0 {
			t.Errorf("%s allocates %g times", name, count)
		}
	}
}

func BenchmarkPlan(b *testing.B) {
	p := NewPlanner(WGSL, someGPU(driver.DiscreteGPU, ""), new(discarding))
	for name, op := range commonOps() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := p.Plan(op); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
