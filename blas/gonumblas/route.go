package gonumblas

import (
	"github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/gonumroute"
)

// job is a call whose views lie in the caller's slices, and are not yet transposed.
type job struct {
	blas.Args
	slices [3]memory
	trans  [3]int
	// products counts the multiplications of a level 3 routine. The other levels
	// take less time than moving their data would, so they leave it 0.
	products float64
	// overwrites is set if the target is not read, and halfTarget if only one
	// triangle of it is written.
	overwrites, halfTarget bool

	empty bool
	// short names the first slice that is too short.
	short string
}

// memory lets the CPU back end work in a slice.
type memory []byte

func (m *memory) Size() int     { return len(*m) }
func (m *memory) Bytes() []byte { return *m }

func (im *Implementation) run(r *blas.Routine, j *job) {
	for slot := range j.Views {
		j.Views[slot].Buf = &j.slices[slot]
	}
	if im.onDevice(j) {
		err := im.runOnDevice(r, j)
		if err == nil {
			return
		}
		if im.strict {
			panic(err)
		}
	}
	j.transpose(&j.Args)
	op := im.router.Host.Begin(r.Name)
	r.Run(op, &j.Args)
	if err := op.End(); err != nil {
		panic(err)
	}
}

func (j *job) transpose(c *blas.Args) {
	for slot, trans := range j.trans {
		if trans > blas.NoTrans {
			c.Views[slot] = blas.Transposed(c.Views[slot], trans)
		}
	}
}

func (im *Implementation) repaysTransfer(j *job) bool {
	if j.products == 0 {
		return false
	}
	cost := gonumroute.Cost{Type: j.Views[blas.C].Type, Products: j.products}
	for slot, o := range j.Views {
		cost.Elements += float64(o.Rows) * float64(o.Cols)
		if slot == blas.C && !j.overwrites {
			cost.Elements += float64(o.Rows) * float64(o.Cols)
		}
	}
	return im.router.Repays(cost)
}

// runOnDevice copies the arguments over, and the targets back. If it fails, the
// call can still run on the CPU: nothing that the routine reads has changed.
func (im *Implementation) runOnDevice(r *blas.Routine, j *job) error {
	remote := im.router.Begin(im.router.Device, r.Name)
	args := j.Args
	for slot, o := range j.Views {
		if o.Rows == 0 || o.Cols == 0 || slot == blas.C && j.overwrites {
			args.Views[slot] = remote.Call.Scratch(o.Type, o.Rows, o.Cols)
		} else {
			args.Views[slot] = remote.Upload(o)
		}
	}
	j.transpose(&args)
	r.Run(remote.Call, &args)

	targets := []int{blas.C}
	if r.Writes(blas.B) {
		targets = append(targets, blas.B)
	}
	for _, slot := range targets {
		o := j.Views[slot]
		if j.halfTarget {
			o = blas.Triangle(o, j.Ints[blas.UploArg] == blas.Lower, false)
		}
		if j.overwrites {
			remote.Overwrite(o, args.Views[slot])
		} else {
			remote.Download(o, args.Views[slot])
		}
	}
	return remote.End()
}
