package shaders

import (
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

type recordingPlanner struct {
	*Planner
	recorder *recorder
}

func newRecordingPlanner(lang Language, info *driver.Info) recordingPlanner {
	r := new(recorder)
	return recordingPlanner{NewPlanner(lang, info, r), r}
}

// lastKernel plans op, and returns the launches of the kernel that comes last.
func lastKernel(t *testing.T, p recordingPlanner, op driver.Op) []Launch {
	t.Helper()
	r := p.recorder
	r.launches = nil
	if err := p.Plan(op); err != nil {
		t.Fatal(err)
	}
	last := r.launches[len(r.launches)-1].Program
	return slices.DeleteFunc(r.launches, func(l Launch) bool { return l.Program != last })
}

// longest returns the seconds that the longest launch takes at a speed.
func longest(launches []Launch, speed float64) (seconds float64) {
	for _, l := range launches {
		seconds = max(seconds, l.Work/speed)
	}
	return seconds
}

func TestFirstLaunchesAreShortOnSlowGPUs(t *testing.T) {
	for _, c := range []struct {
		name  string
		kind  driver.Kind
		typ   driver.DType
		units int
		// flops is what such a GPU does in a second, in the type.
		flops float64
	}{
		{"a phone", driver.IntegratedGPU, driver.Float32, 0, 3e10},
		{"an entry-level card", driver.DiscreteGPU, driver.Float32, 0, 2e11},
		{"float64 at 1/64 on a gaming card", driver.DiscreteGPU, driver.Float64, 20, 4e12 / 64},
		{"float64 at 1/16 on a laptop", driver.IntegratedGPU, driver.Float64, 3, 2e11 / 16},
	} {
		info := someGPU(c.kind, "")
		info.NativeFloat64, info.Limits.ComputeUnits = c.typ == driver.Float64, c.units
		p := newRecordingPlanner(OpenCL, info)
		launches := lastKernel(t, p, productOf(c.typ, 4096, 4096, 4096))
		if seconds := longest(launches, c.flops*p.kernels.Cost(c.typ)); seconds > 0.5 || groupsCovered(t, launches) == 0 {
			t.Errorf("%s: a launch takes %.2f s", c.name, seconds)
		}
	}
}

func TestLaunchesFollowTheMeasuredSpeed(t *testing.T) {
	p := newRecordingPlanner(WGSL, someGPU(driver.IntegratedGPU, ""))
	op := productOf(driver.Float32, 4096, 4096, 4096)
	first := lastKernel(t, p, op)
	for _, speed := range []float64{1e10, 5e11, 1e13} {
		p.SetSpeed(first[0].Program, speed)
		launches := lastKernel(t, p, op)
		seconds := longest(launches, speed)
		if seconds > LaunchSeconds || len(launches) > 1 && seconds < LaunchSeconds/2 {
			t.Errorf("at a speed of %g, the longest of %d launches takes %.3f s", speed, len(launches), seconds)
		}
		// The same workgroups of the same kernel give the same bits.
		if launches[0].Program != first[0].Program || groupsCovered(t, launches) != groupsCovered(t, first) {
			t.Errorf("a speed of %g changed the work itself", speed)
		}
	}
}

// The last step of an emulated product is quick unless its data is hard.
func TestEasyDataDoesNotLengthenAWorstCaseLaunch(t *testing.T) {
	p := newRecordingPlanner(WGSL, someGPU(driver.IntegratedGPU, ""))
	op := productOf(driver.Float64, 1024, 1024, 1024)
	first := lastKernel(t, p, op)
	p.SetSpeed(first[0].Program, 1e15)
	if later := lastKernel(t, p, op); len(first) < 2 || len(later) != len(first) {
		t.Errorf("%d launches became %d", len(first), len(later))
	}
}

func TestADeepProductIsSplitBetweenWorkgroups(t *testing.T) {
	info := someGPU(driver.IntegratedGPU, "")
	const maxGroupWork = 1e9
	info.Limits.MaxBuffer = 2 << 30
	for _, l := range planned(t, WGSL, info, productOf(driver.Float64, 256, 256, 500_000)) {
		if each := l.Work / float64(l.Grid[0]*l.Grid[1]); each > 1.01*maxGroupWork {
			t.Fatalf("a workgroup of %s has work %g", l.Program.Name, each)
		}
	}
}
