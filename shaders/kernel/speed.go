package kernel

import "github.com/tilemat/tilemat/internal/driver"

// A display driver resets a GPU that stays in one submission for about two
// seconds. GPUs differ a thousandfold in speed, and their names do not tell how
// much, so each kernel starts with the speed of a slow GPU, and the back end
// corrects that from what it measures. Speeds are in Launch.Work per second.
//
// A speed decides only where a launch is cut between its workgroups, and so
// never changes a result.

// LaunchSeconds is the most that one launch, or one submission of several, is planned to take.
const LaunchSeconds = 0.1

// LargeWork is the count of elements from which a kernel that keeps several loads
// in flight beats the one that compiles fastest.
const LargeWork = 1 << 16

// ElementWork is the Work of moving one element through memory.
const ElementWork = 32

// assumedSpeed returns the speed of a kernel that computes in t and has not been measured.
func (p *Planner) assumedSpeed(t driver.DType) float64 {
	speed := 1e11
	switch p.Info.Kind {
	case driver.SoftwareGPU:
		return 2e9
	case driver.DiscreteGPU:
		speed = 1e12
	}
	if t.Real() == driver.Float64 && !p.Emulated(t) {
		// Work counts float64 as half as fast as float32. On consumer cards it is 1/64.
		speed /= 32
	}
	return speed
}

// Speed returns how much Work a program is taken to do in a second.
func (p *Planner) Speed(program *Program) float64 {
	if program.speed == 0 {
		return p.assumedSpeed(program.elem)
	}
	return program.speed
}

// SetSpeed records a program's measured speed, by which its later launches are sized.
func (p *Planner) SetSpeed(program *Program, speed float64) {
	program.speed = speed
	if !program.worstCase {
		p.peakSpeed = max(p.peakSpeed, speed)
	}
}

// maxWork returns the Work above which a launch of a program is cut.
func (p *Planner) maxWork(program *Program) float64 {
	speed := p.Speed(program)
	if program.worstCase {
		// It has probably been measured on easy data, and the next may be hard.
		speed = min(speed, max(p.peakSpeed, p.assumedSpeed(program.elem)))
	}
	return LaunchSeconds * speed
}
