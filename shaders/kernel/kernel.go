package kernel

import (
	"embed"
	"errors"
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
)

// Source is the template of a kernel.
type Source struct {
	files embed.FS
	name  string
}

// NewSource returns the kernel in the file name.wgsl, which may include others of
// the same files. Keep the result in a package-level variable: programs are cached by it.
func NewSource(files embed.FS, name string) *Source { return &Source{files, name} }

// Generator writes kernel text that a template cannot, such as that of an expression.
type Generator struct{ write func(code []byte) string }

// NewGenerator returns a generator whose text depends on nothing but the code that
// it is given. Keep the result in a package-level variable: programs are cached by it.
func NewGenerator(write func(code []byte) string) *Generator { return &Generator{write} }

// Kernel gathers what one launch needs, while a [Program] is the text that is compiled
// once for many launches. Kernel's methods add to two things: the key, from which
// alone the Program is rendered, and the launch's buffers and parameters. Kernels
// are reused, so that a launch of a cached Program allocates nothing.
type Kernel struct {
	// WorstCase marks a kernel whose count of operations is only an upper bound.
	WorstCase bool
	// Gain, if it is not nil, marks a specialized kernel: see specialize.go.
	Gain *Gain
	// HasFallback marks a kernel that the caller replaces if it does not compile.
	// Launch then waits for the compiler, which only OpenCL's planners may ask for.
	HasFallback bool

	p   *Planner
	key key
	// pending has the Work of all the groups until dispatch cuts it.
	pending Launch
	groups  int
}

// The words that every launch's parameters start with.
const (
	firstGroupParam = iota
	gridWidthParam
)

// Kernel starts a launch of source, in which T is the Compute type of elem.
func (p *Planner) Kernel(source *Source, elem driver.DType) *Kernel {
	var k *Kernel
	if last := len(p.idle) - 1; last >= 0 {
		k, p.idle = p.idle[last], p.idle[:last]
	} else {
		k = &Kernel{p: p}
	}
	k.WorstCase, k.Gain, k.HasFallback = false, nil, false
	k.key.reset(source, elem.Compute())
	k.pending.Buffers = k.pending.Buffers[:0]
	k.pending.Params = append(k.pending.Params[:0], 0, 0) // dispatch fills these in
	return k
}

// Constant declares a u32 constant in the kernel, and a number of the same name for
// its template. Each value makes a program of its own.
func (k *Kernel) Constant(name string, value int) {
	k.key.add(constantKind, name, value)
}

// Int gives the template a number. Each value makes a program of its own.
func (k *Kernel) Int(name string, value int) {
	k.key.add(intKind, name, value)
}

// Bool gives the template a condition. Each value makes a program of its own.
func (k *Kernel) Bool(name string, value bool) {
	k.key.add(boolKind, name, AsInt(value))
}

// Text gives the template a short string. Each value makes a program of its own.
func (k *Kernel) Text(name, text string) {
	k.key.addBytes(textKind, name, []byte(text))
}

// Generated gives the template the string that g writes from code. The code is
// copied into the key, and g runs only when no such program is cached.
func (k *Kernel) Generated(name string, g *Generator, code []byte) {
	k.key.addBytes(codeKind, name, code)
	k.key.generators = append(k.key.generators, g)
}

// Param passes a value at run time, which the kernel reads as the u32 p.name.
func (k *Kernel) Param(name string, value int) {
	k.key.add(paramKind, name, 0)
	k.pending.Params = append(k.pending.Params, uint32(value))
}

// BoolParam is Param with 1 for true and 0 for false.
func (k *Kernel) BoolParam(name string, value bool) { k.Param(name, AsInt(value)) }

// Scalar passes a value of t's Compute type at run time, read as name_value().
func (k *Kernel) Scalar(name string, t driver.DType, v complex128) {
	t = t.Compute()
	k.key.add(scalarKind, name, int(t))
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
	k.pending.Params = append(k.pending.Params, words[:t.Size()/4]...)
}

// In declares an operand that is only read. Its name has no underscore.
func (k *Kernel) In(name string, o *driver.Operand) { k.Bind(name, o, false, false) }

// Out declares an operand that is written, and may be read.
func (k *Kernel) Out(name string, o *driver.Operand) { k.Bind(name, o, true, false) }

// InMayAlias is In for a general kernel: one program serves whichever operands share a
// buffer. The kernel has one output, of o's type, which is given here too.
//
// The input gets a binding of its own. WebGPU forbids that for the output's buffer, so
// then the binding holds a placeholder, and a parameter sends the loads to the output's.
func (k *Kernel) InMayAlias(name string, o, output *driver.Operand) {
	buf, inOutput := o.Buf, o.Buf == output.Buf
	if inOutput {
		buf = k.p.Temp(driver.Int32, 1, 4).Buf
	}
	k.pending.Buffers = append(k.pending.Buffers, buf)
	k.declare(name, o, len(k.pending.Buffers)-1, mayAliasFlag)
	k.pending.Params = append(k.pending.Params, uint32(AsInt(inOutput)))
}

// Bind declares an operand, which if wide is read, or only written, four elements at a time.
func (k *Kernel) Bind(name string, o *driver.Operand, write, wide bool) {
	binding := slices.Index(k.pending.Buffers, o.Buf)
	if binding < 0 {
		binding = len(k.pending.Buffers)
		k.pending.Buffers = append(k.pending.Buffers, o.Buf)
	}
	k.declare(name, o, binding, AsInt(write)*writeFlag|AsInt(wide)*wideFlag)
}

func (k *Kernel) declare(name string, o *driver.Operand, binding, flags int) {
	s := o.Storage
	description := binding<<bindingShift | int(o.Type)<<typeShift | flags
	if s != nil {
		description |= structuredFlag
	}
	k.key.add(operandKind, name, description)

	// operand.fields names these words, in the same order.
	params := k.pending.Params
	params = append(params, uint32(o.Offset), uint32(o.RowStride), uint32(o.ColStride), uint32(o.BatchStride))
	if o.Type.IsComplex() {
		var conj uint32
		if o.Conj {
			conj = 1 << 31 // flips the sign of an imaginary part
		}
		params = append(params, conj)
	}
	if s != nil {
		params = append(params, uint32(s.Lo), uint32(s.Hi), uint32(s.Mirror), uint32(AsInt(s.Unit)), uint32(s.RowTri), uint32(s.ColTri))
	}
	k.pending.Params = params
}

// fields returns the names of the parameters that are passed for o.
func (o *operand) fields() []string {
	fields := []string{"offset", "row", "col", "batch"}
	if o.elem.IsComplex() {
		fields = append(fields, "conj")
	}
	if o.structured {
		fields = append(fields, "lo", "hi", "mirror", "unit", "rowtri", "coltri")
	}
	if o.mayAlias {
		fields = append(fields, "in_output")
	}
	return fields
}

// Launch plans groups workgroups of lanes invocations, which do about ops
// operations on T in all, and ends the use of k. The groups must be independent:
// they may be spread over several launches.
//
// It returns false only for a specialized kernel that is not to run yet. The caller
// then launches the general one.
func (k *Kernel) Launch(groups, lanes int, ops float64) bool {
	p := k.p
	if p.Err != nil || groups <= 0 {
		p.recycle(k)
		return true
	}
	k.Constant("LANES", lanes)
	for len(k.pending.Params)%4 != 0 {
		k.pending.Params = append(k.pending.Params, 0)
	}
	k.pending.Work = ops * p.Cost(k.key.elem)
	v := p.variantFor(&k.key)
	if v.program == nil || !v.program.arrived || p.Policy == General {
		if k.Gain != nil && !p.specializes(k, v, lanes) {
			p.Abandoned = v.abandoned && p.Policy != General
			p.recycle(k)
			return false
		}
		if _, p.Err = p.compile(k, v, lanes, p.urgency(k, lanes)); p.Err != nil {
			p.recycle(k)
			return true
		}
	}
	k.pending.Program, k.groups = v.program, groups
	p.planned, p.WentBackwards = append(p.planned, k), false
	return true
}

// compile renders v's program if need be, and has the back end build it. It reports
// whether that is done. A refusal of the workgroup size is final, and so is remembered.
func (p *Planner) compile(k *Kernel, v *variant, lanes int, urgency Urgency) (arrived bool, err error) {
	if v.program == nil {
		if v.program, err = p.define(&v.key).program(lanes); err != nil {
			return false, err
		}
		v.program.worstCase = k.WorstCase
	}
	program := v.program
	if program.refusal != nil {
		return false, program.refusal
	}
	if !program.arrived {
		program.arrived, err = p.queue.Compile(program, urgency)
		program.refusal, _ = errors.AsType[*WorkgroupError](err)
	}
	return program.arrived, err
}

// dispatch covers the groups with full rectangles, so that no kernel needs a
// guard, each within the device's grid and LaunchSeconds.
func (k *Kernel) dispatch() {
	p, l := k.p, &k.pending
	groups, work := k.groups, l.Work
	most := groups
	if limit := p.maxWork(l.Program); work > limit {
		// A wave of workgroups runs side by side, so a part of one takes as long as the whole.
		wave := 2 * p.Units()
		most = max(int(float64(groups)*limit/work)/wave, 1) * wave
	}
	side := p.Info.Limits.MaxGroups
	for first := 0; first < groups && p.Err == nil; {
		count := min(groups-first, most)
		l.Grid = [2]int{count, 1}
		if count > side {
			width := FloorPow2(side)
			l.Grid = [2]int{width, min(count/width, side)}
			count = l.Grid[0] * l.Grid[1]
		}
		l.Params[firstGroupParam], l.Params[gridWidthParam] = uint32(first), uint32(l.Grid[0])
		l.Work = work * float64(count) / float64(groups)
		p.Err = p.queue.Launch(l)
		first += count
	}
}
