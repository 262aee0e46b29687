package shaders

import (
	"errors"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

type fakeBuffer struct{ size int }

func (b *fakeBuffer) Size() int { return b.size }

// recorder is a Queue that keeps what it is given.
type recorder struct {
	launches []Launch
	tempErr  error
}

func (r *recorder) Temp(size int) (driver.Buffer, error) { return &fakeBuffer{size}, r.tempErr }

func (r *recorder) Compile(*Program, Urgency) (bool, error) { return true, nil }

func (r *recorder) Launch(l *Launch) error {
	kept := *l
	kept.Buffers, kept.Params = slices.Clone(l.Buffers), slices.Clone(l.Params)
	r.launches = append(r.launches, kept)
	return nil
}

// someGPU describes a device with WebGPU's default limits.
func someGPU(kind driver.Kind, vendor string) *driver.Info {
	return &driver.Info{Kind: kind, Vendor: vendor, PackedDot: true, Limits: driver.Limits{
		MaxBuffer: 128 << 20, MaxBindings: 8, MaxInvocations: 256, MaxGroups: 65535, WorkgroupMemory: 16 << 10,
	}}
}

func newOperand(t driver.DType, rows, cols int) driver.Operand {
	return driver.Dense(&fakeBuffer{rows * cols * t.Size()}, t, rows, cols)
}

func productOf(t driver.DType, m, n, k int) *driver.Gemm {
	return &driver.Gemm{C: newOperand(t, m, n), A: newOperand(t, m, k), B: newOperand(t, k, n), Alpha: 1}
}

// planned returns the launches of ops, with the specialized kernels.
func planned(t *testing.T, lang Language, info *driver.Info, ops ...driver.Op) []Launch {
	t.Helper()
	var r recorder
	p := NewPlanner(lang, info, &r)
	for _, op := range ops {
		if err := p.Plan(&Forced{Op: op, Specialized: true}); err != nil {
			t.Fatal(err)
		}
	}
	return r.launches
}

// The words that every launch's parameters start with.
const firstGroupParam, gridWidthParam = 0, 1

// groupsCovered returns the count of workgroups in launches, which must follow
// each other without a gap.
func groupsCovered(t *testing.T, launches []Launch) (count int) {
	t.Helper()
	for _, l := range launches {
		if first := int(l.Params[firstGroupParam]); first != count || int(l.Params[gridWidthParam]) != l.Grid[0] {
			t.Fatalf("a launch of %v starts at group %d, after %d", l.Grid, first, count)
		}
		count += l.Grid[0] * l.Grid[1]
	}
	return count
}

func TestLaunchesKeepWithinTheGrid(t *testing.T) {
	fill := driver.Fill(newOperand(driver.Float32, 1, 60001), 1)
	narrow := someGPU(driver.DiscreteGPU, "")
	narrow.Limits.MaxGroups = 7
	launches := planned(t, WGSL, narrow, fill)
	for _, l := range launches {
		if max(l.Grid[0], l.Grid[1]) > 7 {
			t.Errorf("the grid %v is past the limit of 7", l.Grid)
		}
	}
	if got := groupsCovered(t, launches); got != kernel.CeilDiv(60001, 256) {
		t.Errorf("the launches cover %d groups", got)
	}
}

func TestARemainderOfHalvesSharesThePackedFactors(t *testing.T) {
	info := someGPU(driver.DiscreteGPU, "nvidia")
	info.Backend, info.Architecture, info.Limits.WorkgroupMemory, info.Limits.ComputeUnits = "opencl", "sm_90", 48<<10, 132
	var names []string
	for _, l := range planned(t, OpenCL, info, productOf(driver.Float16, 4097, 4097, 4097)) {
		if l.Program.Name != "gemm_splits_float32" {
			names = append(names, l.Program.Name)
		}
	}
	const align, tiles = "gemm_align_float32", "gemm_tensor_float32"
	if want := []string{align, align, tiles, tiles, tiles}; !slices.Equal(names, want) {
		t.Errorf("launched %v, want %v", names, want)
	}
}

func TestANewShapeRendersNothing(t *testing.T) {
	copyOf := func(rows, cols int) driver.Op {
		return driver.Copy(newOperand(driver.Float32, rows, cols), newOperand(driver.Float32, cols, rows).T())
	}
	launches := planned(t, WGSL, someGPU(driver.DiscreteGPU, ""), copyOf(3, 5), copyOf(101, 7))
	if launches[0].Program != launches[1].Program {
		t.Error("two shapes got two programs")
	}
}

func TestOperandsOfOneBufferShareABinding(t *testing.T) {
	whole := newOperand(driver.Float32, 8, 8)
	l := planned(t, WGSL, someGPU(driver.DiscreteGPU, ""), driver.Copy(whole.Block(0, 0, 8, 4), whole.Block(0, 4, 8, 4)))[0]
	if len(l.Buffers) != 1 || !slices.Equal(l.Program.Writes, []bool{true}) {
		t.Errorf("got %d buffers, written as %v", len(l.Buffers), l.Program.Writes)
	}
}

func TestNothingRunsAfterScratchIsRefused(t *testing.T) {
	r := recorder{tempErr: driver.ErrOutOfMemory}
	err := NewPlanner(WGSL, someGPU(driver.DiscreteGPU, ""), &r).Plan(productOf(driver.Float64, 256, 256, 256))
	if !errors.Is(err, driver.ErrOutOfMemory) || len(r.launches) > 0 {
		t.Errorf("got %v after %d launches", err, len(r.launches))
	}
}
