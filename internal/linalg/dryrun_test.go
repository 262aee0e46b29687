package linalg_test

import (
	"context"
	"errors"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/linalg"
	"github.com/tilemat/tilemat/shaders"
)

// planningDevice computes on the CPU, and notes the kernels that a large GPU would compile.
type planningDevice struct {
	*slowDevice
	planner *shaders.Planner
	// requested has the count of waits before each kernel was first needed.
	requested map[*shaders.Program]int
	launched  map[*shaders.Program]bool
	prepared  int
}

type scratch int

func (s *scratch) Size() int { return int(*s) }

func newPlanningDevice(t *testing.T) *planningDevice {
	d := &planningDevice{slowDevice: newSlowDevice(t, 0), requested: map[*shaders.Program]int{}, launched: map[*shaders.Program]bool{}}
	d.info.Kind, d.info.Vendor = driver.DiscreteGPU, "nvidia"
	d.info.Limits = driver.Limits{MaxBuffer: 1 << 30, MaxBindings: 8, MaxInvocations: 1024, MaxGroups: 65535, WorkgroupMemory: 48 << 10}
	d.planner = shaders.NewPlanner(shaders.WGSL, &d.info, d)
	return d
}

func (d *planningDevice) Temp(size int) (driver.Buffer, error) { return new(scratch(size)), nil }

func (d *planningDevice) Compile(p *shaders.Program, urgency shaders.Urgency) (bool, error) {
	if _, known := d.requested[p]; !known && urgency != shaders.WhenIdle {
		d.requested[p] = d.waits
	}
	return urgency != shaders.WhenIdle, nil
}

func (d *planningDevice) Launch(l *shaders.Launch) error {
	d.launched[l.Program] = true
	return nil
}

func (d *planningDevice) Prepare(op driver.Op) {
	d.prepared++
	d.planner.Prepare(op)
}

func (d *planningDevice) Run(op driver.Op, meter *driver.Meter) error {
	if err := d.planner.Plan(op); err != nil {
		return err
	}
	return d.slowDevice.Run(op, meter)
}

// expectRequestsAtOnce requires that each kernel was requested before the first wait, and then used.
func (d *planningDevice) expectRequestsAtOnce(t *testing.T) {
	t.Helper()
	for p, waits := range d.requested {
		if waits > 0 || !d.launched[p] {
			t.Errorf("%s was requested after %d waits, and launched is %v", p.Name, waits, d.launched[p])
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

var stagedSolvers = map[string]func(ctx context.Context, a *core.Matrix) error{
	"Solve": func(ctx context.Context, a *core.Matrix) error {
		return errorOf(linalg.Solve(ctx, a, a.Col(0), linalg.Options{}))
	},
	"Inverse": func(ctx context.Context, a *core.Matrix) error {
		return errorOf(linalg.Inverse(ctx, a, linalg.Options{}))
	},
	"Cholesky": func(ctx context.Context, a *core.Matrix) error {
		return errorOf(linalg.Cholesky(ctx, a, linalg.Options{}))
	},
	"Lstsq": func(ctx context.Context, a *core.Matrix) error {
		_, _, err := linalg.Lstsq(ctx, a.ColRange(0, 40), a.Col(0), linalg.Options{})
		return err
	},
	"Expm": func(ctx context.Context, a *core.Matrix) error {
		return errorOf(linalg.Expm(ctx, a.RowRange(0, 40).ColRange(40, 80), linalg.Options{}))
	},
	"Eigh": func(ctx context.Context, a *core.Matrix) error {
		return errorOf(linalg.Eigh(ctx, a, true, linalg.Options{}))
	},
	"SVD": func(ctx context.Context, a *core.Matrix) error {
		return errorOf(linalg.SVD(ctx, a, true, linalg.Options{}))
	},
}

func TestASolverRequestsAllItsKernelsBeforeItsFirstWait(t *testing.T) {
	for name, solve := range stagedSolvers {
		t.Run(name, func(t *testing.T) {
			d := newPlanningDevice(t)
			dev := core.NewDevice(d)
			a := definite(dev, 270)
			if err := solve(t.Context(), a); err != nil {
				t.Fatal(err)
			}
			d.expectRequestsAtOnce(t)

			// The dry run is not repeated, and has left nothing in the profile.
			first, prepared := dev.Profile().Operations, d.prepared
			dev.ClearProfile()
			if err := solve(t.Context(), a); err != nil || d.prepared != prepared {
				t.Errorf("a second call gave %v, and prepared %d primitives", err, d.prepared-prepared)
			}
			for _, again := range dev.Profile().Operations {
				for _, op := range first {
					if op.Name == again.Name && op != again {
						t.Errorf("the first call counted %+v, and the second %+v", op, again)
					}
				}
			}
		})
	}
}

func TestSolvesOfOtherSizesShareTheirKernels(t *testing.T) {
	d := newPlanningDevice(t)
	dev := core.NewDevice(d)
	var first int
	for _, n := range []int{300, 3, 20, 100, 131, 257} {
		if err := stagedSolvers["Solve"](t.Context(), definite(dev, n)); err != nil {
			t.Fatal(err)
		}
		if first == 0 {
			first = len(d.requested)
		}
	}
	if more := len(d.requested) - first; first > 15 || more > 3 { // two of which take whole small problems
		t.Errorf("the first solve took %d kernels, and five other sizes %d more", first, more)
	}
}

// A dry run makes up a condition number, which a factorization must not keep.
func TestADryRunDoesNotHideAWarning(t *testing.T) {
	dev := core.NewDevice(newPlanningDevice(t))
	elements := generate(12, 12, func(i, j int) complex128 { return complex(1/float64(i+j+1), 0) })
	hilbert := core.FromBytes(dev, driver.Float32, 12, 12, elements.encode(driver.Float32))
	f, err := linalg.LU(t.Context(), hilbert, linalg.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := f.Solve(t.Context(), hilbert.Col(0), linalg.Options{}); !errors.Is(err, core.ErrIllConditioned) {
		t.Errorf("got %v, want the warning", err)
	}
}
