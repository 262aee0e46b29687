package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tilemat/tilemat/internal/driver"
)

// meteredDevice accounts for work by primitive, where a profile does by operation.
type meteredDevice struct {
	driver.Device
	meters map[string]*driver.Meter
}

func (d *meteredDevice) Run(op driver.Op, _ *driver.Meter) error {
	name := op.Name()
	if g, ok := op.(*driver.Gemm); ok {
		switch {
		case min(g.C.Rows, g.C.Cols) <= 4:
			name += " by vectors"
		case min(g.C.Rows, g.C.Cols, g.A.Cols) <= 128:
			name += " thin"
		}
	} else if s, ok := op.(*driver.TriangularSolve); ok && s.B.Cols <= 4 {
		name += " of vectors"
	}
	if d.meters == nil {
		d.meters = map[string]*driver.Meter{}
	}
	if d.meters[name] == nil {
		d.meters[name] = new(driver.Meter)
	}
	return d.Device.Run(op, d.meters[name])
}

func (d *meteredDevice) reset() { d.meters = nil }

// String has a line for each primitive that has run since reset.
func (d *meteredDevice) String() string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(d.meters)) {
		m := d.meters[name]
		fmt.Fprintf(&b, "#  %s: %d launches, %.2f ms\n", name, m.Launches.Load(), float64(m.Nanos.Load())/1e6)
	}
	return b.String()
}
