package core

import (
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tilemat/tilemat/internal/driver"
)

// Profile is what a device has done since it was opened or last cleared.
type Profile struct {
	// Operations are in order of name.
	Operations                        []OperationProfile
	LiveBytes, PeakBytes, LiveBuffers int64
}

// OperationProfile is the cost of all calls of one operation.
type OperationProfile struct {
	Name                   string
	Calls, Launches, Bytes int64
	Time                   time.Duration
}

type account struct {
	meter        driver.Meter
	calls, bytes atomic.Int64
}

// profile is copied when a name is added, so that looking one up takes no lock.
type profile struct {
	accounts atomic.Pointer[map[string]*account]
}

func (p *profile) account(name string) *account {
	for {
		old := p.accounts.Load()
		if old != nil {
			if a := (*old)[name]; a != nil {
				return a
			}
		}
		grown := map[string]*account{name: {}}
		if old != nil {
			maps.Copy(grown, *old)
		}
		p.accounts.CompareAndSwap(old, &grown)
	}
}

// Profile returns the accounts so far. Times are complete after Wait.
func (d *Device) Profile() Profile {
	var p Profile
	if d == nil {
		return p
	}
	d.memory.mu.Lock()
	p.PeakBytes = d.memory.peak
	if !d.closed.Load() {
		p.LiveBytes, p.LiveBuffers = d.memory.live.bytes, d.memory.live.buffers
	}
	d.memory.mu.Unlock()
	accounts := d.profile.accounts.Load()
	if accounts == nil {
		return p
	}
	for _, name := range slices.Sorted(maps.Keys(*accounts)) {
		a := (*accounts)[name]
		p.Operations = append(p.Operations, OperationProfile{
			Name: name, Calls: a.calls.Load(), Launches: a.meter.Launches.Load(),
			Bytes: a.bytes.Load(), Time: time.Duration(a.meter.Nanos.Load()),
		})
	}
	return p
}

// ClearProfile forgets all operations, and restarts the peak from what is live.
func (d *Device) ClearProfile() {
	if d == nil {
		return
	}
	d.profile.accounts.Store(nil)
	d.memory.mu.Lock()
	d.memory.peak = d.memory.live.bytes
	d.memory.mu.Unlock()
}

// traffic returns the bytes that op must at least read and write.
func traffic(op driver.Op) int64 {
	switch op := op.(type) {
	case *driver.Map:
		return (extent(&op.Dst) + exprTraffic(&op.Expr, &op.Dst)) * int64(op.Dst.Members())
	case *driver.Reduce:
		return extent(&op.Dst) + exprTraffic(&op.Expr, &driver.Operand{Rows: op.Rows, Cols: op.Cols})
	case *driver.Gemm:
		bytes := extent(&op.A) + extent(&op.B) + extent(&op.C)
		if op.Beta != 0 {
			bytes += extent(&op.C)
		}
		return bytes * int64(op.C.Members())
	case *driver.Scan:
		return 2 * extent(&op.Src)
	case *driver.Softmax:
		return 2 * extent(&op.Src)
	case *driver.Scatter:
		return 2*extent(&op.Src) + extent(&op.Index)
	case *driver.TriangularSolve:
		return extent(&op.A)/2 + 2*extent(&op.B)
	}
	return 0
}

// exprTraffic counts no more of an input than one element for each of shape.
func exprTraffic(e *driver.Expr, shape *driver.Operand) (bytes int64) {
	for i := range e.Inputs {
		in := &e.Inputs[i]
		bytes += min(extent(in), int64(shape.Rows)*int64(shape.Cols)*int64(in.Type.Size()))
	}
	return bytes
}

// extent returns the bytes in o's distinct elements.
func extent(o *driver.Operand) int64 {
	rows, cols := o.Rows, o.Cols
	if o.RowStride == 0 {
		rows = min(rows, 1)
	}
	if o.ColStride == 0 {
		cols = min(cols, 1)
	}
	return int64(rows) * int64(cols) * int64(o.Type.Size())
}
