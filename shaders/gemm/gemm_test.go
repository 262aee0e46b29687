package gemm_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
	"github.com/tilemat/tilemat/shaders"
	"github.com/tilemat/tilemat/shaders/gemm"
)

func TestBuiltInTilesFitTheSmallestDevice(t *testing.T) {
	for _, info := range []driver.Info{
		{Backend: "webgpu", Kind: driver.IntegratedGPU},
		{Backend: "webgpu", Kind: driver.SoftwareGPU},
		{Backend: "webgpu", Kind: driver.DiscreteGPU, Vendor: "nvidia", Architecture: "hopper"},
		{Backend: "opencl", Kind: driver.DiscreteGPU, Vendor: "nvidia", Architecture: "sm_90", NativeFloat64: true},
	} {
		info.Limits = driver.Limits{MaxInvocations: 128, WorkgroupMemory: 16384}
		for _, typ := range driver.DTypes {
			for class := gemm.Large; class <= gemm.Skinny; class++ {
				if tile := gemm.DefaultTile(&info, gemm.Slot{Type: typ, Class: class}); !tile.Fits(&info, typ) {
					t.Errorf("%v on %+v: %+v does not fit", typ, info, tile)
				}
			}
		}
	}
}

// disguised plans for an OpenCL device as for an H100, so that a software GPU
// runs what only hardware would. Its tensor kernels fail to compile.
type disguised struct {
	driver.Device
	shaders.Queue
	planner  *shaders.Planner
	launched []string
}

func disguise(t *testing.T) *disguised {
	t.Helper()
	if !slices.Contains(drivertest.Names(), "opencl") {
		t.Skip("OpenCL is not among the devices to test")
	}
	d := &disguised{Device: drivertest.Device(t, "opencl")}
	info := *d.Info()
	info.Kind, info.Vendor, info.Architecture = driver.DiscreteGPU, "nvidia", "sm_90"
	d.planner = shaders.NewPlanner(shaders.OpenCL, &info, d)
	return d
}

func (d *disguised) Run(op driver.Op, meter *driver.Meter) error {
	type queuer interface {
		Queue(*driver.Meter, func(*shaders.Planner, shaders.Queue) error) error
	}
	d.launched = nil
	return d.Device.(queuer).Queue(meter, func(_ *shaders.Planner, queue shaders.Queue) error {
		d.Queue = queue
		return d.planner.Plan(&shaders.Forced{Op: op, Specialized: true})
	})
}

func (d *disguised) Compile(p *shaders.Program, urgency shaders.Urgency) (bool, error) {
	if p.Name == "gemm_tensor_float32" {
		d.launched = append(d.launched, p.Name)
		return false, driver.Errorf(driver.ErrCompile, "no PTX here")
	}
	return d.Queue.Compile(p, urgency)
}

func (d *disguised) Launch(l *shaders.Launch) error {
	d.launched = append(d.launched, l.Program.Name)
	return d.Queue.Launch(l)
}

func (d *disguised) expect(t *testing.T, launches ...string) {
	t.Helper()
	if !slices.Equal(d.launched, launches) {
		t.Errorf("launched %v, want %v", d.launched, launches)
	}
}

func TestPlainKernelsTakeOverFromTensorCores(t *testing.T) {
	d := disguise(t)
	product := drivertest.Product{Type: driver.Float16, M: 24, N: 24, K: 24, Alpha: 1, Beta: 1}
	product.Check(t, d)
	d.expect(t, "gemm_tensor_float32", "gemm_float32")
	product.Check(t, d)
	d.expect(t, "gemm_float32")
}

// refusingWarpgroups is a driver that compiles all but wgmma, and runs nothing.
type refusingWarpgroups struct{ refused, launched int }

func (*refusingWarpgroups) Temp(int) (driver.Buffer, error) { return nil, driver.ErrOutOfMemory }

func (q *refusingWarpgroups) Compile(p *shaders.Program, _ shaders.Urgency) (bool, error) {
	if strings.Contains(p.Source, "wgmma") {
		q.refused++
		return false, driver.Errorf(driver.ErrCompile, "no such target")
	}
	return true, nil
}

func (q *refusingWarpgroups) Launch(l *shaders.Launch) error {
	if strings.Contains(l.Program.Source, "mma.sync") {
		q.launched++
	}
	return nil
}

func TestWarpsTakeOverFromWarpgroups(t *testing.T) {
	info := driver.Info{Backend: "opencl", Kind: driver.DiscreteGPU, Vendor: "nvidia", Architecture: "sm_90"}
	info.Limits = driver.Limits{MaxBuffer: 1 << 30, MaxBindings: 8, MaxInvocations: 1024, MaxGroups: 65535, WorkgroupMemory: 48 << 10, ComputeUnits: 132}
	queue, m := new(refusingWarpgroups), driver.Dense(nil, driver.Float16, 2048, 2048)
	planner := shaders.NewPlanner(shaders.OpenCL, &info, queue)
	for range 2 {
		if err := planner.Plan(&driver.Gemm{C: m, A: m, B: m, Alpha: 1}); err != nil {
			t.Fatal(err)
		}
	}
	if queue.refused != 1 || queue.launched != 2 {
		t.Errorf("%d refusals and %d launches on tensor cores, want 1 and 2", queue.refused, queue.launched)
	}
}

func TestWideMatrixVector(t *testing.T) {
	drivertest.Product{Type: driver.Float16, M: 9, N: 1, K: 70004, Alpha: 1, Beta: 1}.Check(t, disguise(t))
}

func TestBatchOfTinyMatrices(t *testing.T) {
	d := disguise(t)
	for typ, kernel := range map[driver.DType]string{driver.Float32: "gemm_float32", driver.Float64: "gemm_float64"} {
		drivertest.Product{Type: typ, M: 16, N: 13, K: 11, Batch: 1100, Alpha: 2, Beta: 1}.Check(t, d)
		d.expect(t, kernel)
	}
	drivertest.Product{Type: driver.Float16, M: 14, N: 12, K: 8, Batch: 1100, Alpha: 2, Beta: 1}.Check(t, d)
	d.expect(t, "gemm_batch_float32")
}
