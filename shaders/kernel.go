package shaders

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
)

// kernel gathers what one launch needs. Its key holds all that shapes the
// source text, so that the usual launch renders nothing and allocates nothing.
type kernel struct {
	p    *Planner
	name string
	elem driver.DType
	key  []byte

	constants []constant
	operands  []operand
	scalars   []scalar
	fields    []field
	// worstCase marks a kernel whose count of operations is only an upper bound.
	worstCase bool

	// pending has the Work of all the groups until dispatch cuts it.
	pending Launch
	groups  int
}

type constant struct {
	name  string
	value int
}

// field names one word of the parameters: owner_name, or name alone.
type field struct{ owner, name string }

type scalar struct {
	name string
	elem driver.DType
}

// operand is what the source text depends on in a driver.Operand.
type operand struct {
	name                    string
	elem                    driver.DType
	binding                 int
	write, wide, structured bool
}

// The words that every launch's parameters start with.
const (
	firstGroupParam = iota
	gridWidthParam
)

// kernel starts a launch of the kernel called name, in which T computes elem.
func (p *Planner) kernel(name string, elem driver.DType) *kernel {
	var k *kernel
	if last := len(p.idle) - 1; last >= 0 {
		k, p.idle = p.idle[last], p.idle[:last]
	} else {
		k = &kernel{p: p}
	}
	k.name, k.elem, k.worstCase = name, elem.Compute(), false
	k.key = append(append(k.key[:0], name...), 0, byte(k.elem))
	k.constants, k.operands, k.scalars, k.fields = k.constants[:0], k.operands[:0], k.scalars[:0], k.fields[:0]
	k.pending.Buffers, k.pending.Params = k.pending.Buffers[:0], k.pending.Params[:0]
	k.word("", "first_group", 0)
	k.word("", "grid_width", 0)
	return k
}

// variant notes a choice that changes the source text.
func (k *kernel) variant(choice int) { k.key = binary.AppendUvarint(k.key, uint64(choice)) }

// constant declares a u32 constant. Each value makes a kernel of its own.
func (k *kernel) constant(name string, value int) {
	k.variant(value)
	k.constants = append(k.constants, constant{name, value})
}

// param passes a value, read as the u32 p.name.
func (k *kernel) param(name string, value int) { k.word("", name, uint32(value)) }

func (k *kernel) word(owner, name string, value uint32) {
	k.fields = append(k.fields, field{owner, name})
	k.pending.Params = append(k.pending.Params, value)
}

var wordNames = [...]string{"0", "1", "2", "3"}

// scalar passes a value of t's Compute type, read as name_value().
func (k *kernel) scalar(name string, t driver.DType, v complex128) {
	t = t.Compute()
	k.variant(int(t))
	k.scalars = append(k.scalars, scalar{name, t})
	var words [4]uint32
	switch t.Real() {
	case driver.Int32:
		words[0] = uint32(int64(real(v)))
	case driver.Float32:
		words[0], words[1] = math.Float32bits(float32(real(v))), math.Float32bits(float32(imag(v)))
	default:
		re, im := math.Float64bits(real(v)), math.Float64bits(imag(v))
		words = [4]uint32{uint32(re), uint32(re >> 32), uint32(im), uint32(im >> 32)}
	}
	for i := range t.Size() / 4 {
		k.word(name, wordNames[i], words[i])
	}
}

// in declares an operand that is only read. Its name has no underscore.
func (k *kernel) in(name string, o *driver.Operand) { k.bind(name, o, false, false) }

// out declares an operand that is written, and may be read.
func (k *kernel) out(name string, o *driver.Operand) { k.bind(name, o, true, false) }

// wideRows reports whether each row of o divides into aligned runs of four.
func wideRows(o *driver.Operand) bool {
	if o.Storage != nil || o.ColStride != 1 || o.Rows > 1 && o.RowStride%4 != 0 {
		return false
	}
	return (o.Offset|o.Cols|o.BatchStride)%4 == 0
}

// bind declares an operand, which if wide is read, or only written, four elements at a time.
func (k *kernel) bind(name string, o *driver.Operand, write, wide bool) {
	binding := slices.Index(k.pending.Buffers, o.Buf)
	if binding < 0 {
		binding = len(k.pending.Buffers)
		k.pending.Buffers = append(k.pending.Buffers, o.Buf)
	}
	s := o.Storage
	k.operands = append(k.operands, operand{name, o.Type, binding, write, wide, s != nil})
	k.key = append(k.key, byte(binding), byte(int(o.Type)<<3|flag(write)<<2|flag(wide)<<1|flag(s != nil)))

	k.word(name, "offset", uint32(o.Offset))
	k.word(name, "row", uint32(o.RowStride))
	k.word(name, "col", uint32(o.ColStride))
	k.word(name, "batch", uint32(o.BatchStride))
	if o.Type.IsComplex() {
		k.word(name, "conj", uint32(flag(o.Conj))<<31)
	}
	if s != nil {
		k.word(name, "lo", uint32(s.Lo))
		k.word(name, "hi", uint32(s.Hi))
		k.word(name, "mirror", uint32(s.Mirror))
		k.word(name, "unit", uint32(flag(s.Unit)))
		k.word(name, "rowtri", uint32(s.RowTri))
		k.word(name, "coltri", uint32(s.ColTri))
	}
}

// launch plans groups workgroups of lanes invocations, which do about ops
// operations on T in all, and ends the use of k. The groups must be independent:
// they may be spread over several launches.
func (k *kernel) launch(groups, lanes int, ops float64, text func(w *writer)) {
	p := k.p
	if p.err != nil || groups <= 0 {
		p.recycle(k)
		return
	}
	k.constant("LANES", lanes)
	for len(k.fields)%4 != 0 {
		k.word("unused", wordNames[len(k.fields)%4], 0)
	}
	program := p.programs[string(k.key)]
	if program == nil {
		var w writer
		text(&w)
		program = k.render(w.String(), lanes)
		program.elem, program.worstCase = k.elem, k.worstCase
		p.programs[string(k.key)] = program
	}
	if p.err = p.compile(program); p.err != nil {
		p.recycle(k)
		return
	}
	k.pending.Program, k.pending.Work, k.groups = program, ops*p.cost(k.elem), groups
	p.planned, p.wentBackwards = append(p.planned, k), false
}

// dispatch covers the groups with full rectangles, so that no kernel needs a
// guard, each within the device's grid and LaunchSeconds.
func (k *kernel) dispatch() {
	p, l := k.p, &k.pending
	groups, work := k.groups, l.Work
	most := groups
	if limit := p.maxWork(l.Program); work > limit {
		// A wave of workgroups runs side by side, so a part of one takes as long as the whole.
		wave := 2 * p.units()
		most = max(int(float64(groups)*limit/work)/wave, 1) * wave
	}
	side := p.info.Limits.MaxGroups
	for first := 0; first < groups && p.err == nil; {
		count := min(groups-first, most)
		l.Grid = [2]int{count, 1}
		if count > side {
			width := floorPow2(side)
			l.Grid = [2]int{width, min(count/width, side)}
			count = l.Grid[0] * l.Grid[1]
		}
		l.Params[firstGroupParam], l.Params[gridWidthParam] = uint32(first), uint32(l.Grid[0])
		l.Work = work * float64(count) / float64(groups)
		p.err = p.queue.Launch(l)
		first += count
	}
}
