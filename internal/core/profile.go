package core

import (
	"maps"
	"sync/atomic"
	"time"

	"github.com/tilemat/tilemat/internal/driver"
)

// Profile is what a device has done since it was opened or last cleared.
type Profile struct {
	// Operations and Primitives are in order of name.
	Operations []OperationProfile
	Primitives []PrimitiveProfile
	driver.Stalls
	LiveBytes, PeakBytes, LiveBuffers int64
}

// OperationProfile is the cost of all calls of one operation.
type OperationProfile struct {
	Name                   string
	Calls, Launches, Bytes int64
	Time                   time.Duration
}

// PrimitiveProfile is the cost of one kind of primitive, in all operations.
type PrimitiveProfile struct {
	Name            string
	Launches, Bytes int64
	Time            time.Duration
}

// profile holds an account for each operation that has done work.
type profile struct {
	// accounts is copied when a name is added, so that looking one up takes no lock.
	accounts atomic.Pointer[map[string]*account]
	// stallsAtClear is what the back end had counted when the profile was last cleared.
	stallsAtClear atomic.Pointer[driver.Stalls]
}

// account adds up the calls of one operation.
type account struct {
	calls, transferred atomic.Int64
	// primitives is a linked list, as most operations run only one or two kinds.
	primitives atomic.Pointer[primitiveAccount]
}

// primitiveAccount adds up the runs of one kind of primitive within one operation.
type primitiveAccount struct {
	name  string
	meter driver.Meter
	bytes atomic.Int64
	next  *primitiveAccount
}

// account returns the account of an operation, adding it if need be.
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

// charge enters a primitive's bytes in the account, and returns the meter for its run.
func (a *account) charge(name string, bytes int64) *driver.Meter {
	for {
		first := a.primitives.Load()
		for p := first; p != nil; p = p.next {
			if p.name == name {
				p.bytes.Add(bytes)
				return &p.meter
			}
		}
		a.primitives.CompareAndSwap(first, &primitiveAccount{name: name, next: first})
	}
}

// Profile returns the accounts so far. Times are complete after Wait.
func (d *Device) Profile() Profile {
	var p Profile
	if d == nil || d.drv == nil {
		return p
	}
	d.memory.mu.Lock()
	p.PeakBytes = d.memory.peak
	if !d.closed.Load() {
		p.LiveBytes, p.LiveBuffers = d.memory.live.bytes, d.memory.live.buffers
	}
	d.memory.mu.Unlock()

	before := d.profile.stallsAtClear.Load()
	p.Stalls = d.drv.Stalls()
	if before != nil {
		p.Waits -= before.Waits
		p.WaitTime -= before.WaitTime
		p.Compilations -= before.Compilations
		p.CompileTime -= before.CompileTime
	}
	if accounts := d.profile.accounts.Load(); accounts != nil {
		for name, a := range *accounts {
			p.add(name, a)
		}
	}
	return p
}

// add inserts an operation in order, and adds its primitives to those of the others. To sort
// them afterwards would add 3 KB to the wasm download.
func (p *Profile) add(name string, a *account) {
	op := OperationProfile{Name: name, Calls: a.calls.Load(), Bytes: a.transferred.Load()}
	for part := a.primitives.Load(); part != nil; part = part.next {
		launches, bytes, elapsed := part.meter.Launches.Load(), part.bytes.Load(), time.Duration(part.meter.Nanos.Load())
		op.Launches += launches
		op.Bytes += bytes
		op.Time += elapsed
		sum := p.primitive(part.name)
		sum.Launches += launches
		sum.Bytes += bytes
		sum.Time += elapsed
	}
	p.Operations = append(p.Operations, op)
	for all, i := p.Operations, len(p.Operations)-1; i > 0 && all[i-1].Name > name; i-- {
		all[i-1], all[i] = all[i], all[i-1]
	}
}

// primitive returns the entry of that name, inserting it in order if need be.
func (p *Profile) primitive(name string) *PrimitiveProfile {
	i := 0
	for i < len(p.Primitives) && p.Primitives[i].Name < name {
		i++
	}
	if i == len(p.Primitives) || p.Primitives[i].Name != name {
		p.Primitives = append(p.Primitives, PrimitiveProfile{})
		copy(p.Primitives[i+1:], p.Primitives[i:])
		p.Primitives[i] = PrimitiveProfile{Name: name}
	}
	return &p.Primitives[i]
}

// ClearProfile forgets all operations, and restarts the peak from what is live.
func (d *Device) ClearProfile() {
	if d == nil || d.drv == nil {
		return
	}
	stalls := d.drv.Stalls()
	d.profile.stallsAtClear.Store(&stalls)
	d.profile.accounts.Store(nil)
	d.memory.mu.Lock()
	d.memory.peak = d.memory.live.bytes
	d.memory.mu.Unlock()
}
