package lapack

import (
	"runtime"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Workspace is where routines queue their work and get their scratch.
//
// Call owns the scratch and keeps the first error. After an error every step does
// nothing, so routines look at OK only to leave their loops early.
type Workspace struct {
	Call      *core.Call
	Scheduler Scheduler
	// Members, if it is over 1, makes scratch a batch. The routines then work on each member,
	// but for Stedc, Bdsdc and Ungqr, whose arguments on the host are those of one matrix.
	Members int
}

// Scheduler lets the caller of a long routine wait for the device, report progress
// or stop. It stops the routine by failing the Call.
type Scheduler interface {
	// Run queues a primitive on the Call.
	Run(op driver.Op)
	// Yield is called between the steps of a long computation on the host.
	Yield()
}

// Unthrottled is the Scheduler that queues each primitive at once, and never waits or stops.
type Unthrottled struct{ *core.Call }

// Yield implements Scheduler.
func (Unthrottled) Yield() {}

// OK reports that the Call has not failed.
func (ws *Workspace) OK() bool { return ws.Call.OK() }

// OnCPU reports that the device is the CPU, where a primitive costs no launch.
func (ws *Workspace) OnCPU() bool { return ws.Call.Device().Info().Kind == driver.CPU }

// HostThreads returns how many threads the host's part of the work may use.
func (ws *Workspace) HostThreads() int {
	if ws.OnCPU() {
		return ws.Call.Device().Info().Limits.ComputeUnits
	}
	return runtime.GOMAXPROCS(0)
}

// Run queues a primitive through the Scheduler.
func (ws *Workspace) Run(op driver.Op) { ws.Scheduler.Run(op) }

// Alloc returns scratch with any contents, whose columns are contiguous.
func (ws *Workspace) Alloc(t driver.DType, rows, cols int) *View {
	// On the CPU, long columns start at a cache line, so that no vector straddles two. Those
	// that lie a multiple of a large power of 2 apart would compete for a few cache sets, so
	// they get another line of padding. That must not push a matrix past the largest buffer.
	const cacheLine, conflictingBytes, longColumn = 64, 1024, 64
	perLine := cacheLine / t.Size()
	stride, padded := rows, (rows+perLine-1)/perLine*perLine
	if padded*t.Size()%conflictingBytes == 0 {
		padded += perLine
	}
	if cols > 1 && rows >= longColumn && ws.Members <= 1 && ws.OnCPU() &&
		float64(padded)*float64(cols*t.Size()) <= float64(ws.Call.Device().Info().Limits.MaxBuffer) {
		stride = padded
	}
	return (&View{ws.Call.ScratchBatch(t, max(ws.Members, 1), cols, stride).T()}).SubRows(0, rows)
}

// AllocLike is Alloc for the type and the shape of a.
func (ws *Workspace) AllocLike(a *View) *View { return ws.Alloc(a.Type, a.Rows, a.Cols) }

// Zeros is Alloc for a matrix of zeros.
func (ws *Workspace) Zeros(t driver.DType, rows, cols int) *View {
	z := ws.Alloc(t, rows, cols)
	ws.Fill(z, 0)
	return z
}

// Clone returns a copy of a in new scratch, whose columns are contiguous.
func (ws *Workspace) Clone(a *View) *View {
	dst := ws.AllocLike(a)
	ws.Copy(dst, a)
	return dst
}

// Upload returns scratch that holds the values, which are in column-major order.
func (ws *Workspace) Upload(t driver.DType, rows, cols int, values []complex128) *View {
	data := make([]byte, len(values)*t.Size())
	for i, v := range values {
		core.Encode(t, data[i*t.Size():], v)
	}
	return ws.uploadBytes(t, rows, cols, data)
}

// uploadBytes is Upload for encoded elements. The data may be longer than needed.
func (ws *Workspace) uploadBytes(t driver.DType, rows, cols int, data []byte) *View {
	return &View{ws.Call.Upload(t, cols, rows, data[:rows*cols*t.Size()]).T()}
}

// Free gives scratch up before the Call ends.
func (ws *Workspace) Free(views ...*View) {
	for _, v := range views {
		ws.Call.Release(v.Operand)
	}
}
